/** The exports that need the second wasm module too. A bundler drops it for an app that imports none of them. */

import { mint } from "../../bindings-js/js/engine.js";
import module from "../glue/others";
import { extend } from "./engine.js";

extend(module);

/** Makes an instance that was restored from a snapshot start afresh, so that its ObjectIds are not another copy's. */
export function afterRestore(): void {
  mint("afterRestore");
}

export * from "../../bindings-js/js/identify.js";
export * from "../../bindings-js/js/object-id.js";
export * from "../../bindings-js/js/timestamps.js";
export * from "../../bindings-js/js/uuid.js";
