/** The exports that need the second wasm module too. A bundler drops it for an app that imports none of them. */

import module from "../glue/others";
import * as glue from "../glue/snowmint.js";
import { extend } from "./engine.js";

extend(module);

/** Makes an instance that was restored from a snapshot start afresh, so that its ObjectIds are not another copy's. */
export function afterRestore(): void {
  glue.afterRestore();
}

export * from "../../bindings-js/js/identify.js";
export * from "../../bindings-js/js/object-id.js";
export * from "../../bindings-js/js/timestamps.js";
export * from "../../bindings-js/js/uuid.js";
