/** The exports that need the second wasm module too. A bundler drops it for an app that imports none of them. */

import module from "../glue/others";
import { extend } from "./engine.js";

extend(module);

export * from "../../bindings-js/js/identify.js";
export * from "../../bindings-js/js/object-id.js";
export * from "../../bindings-js/js/timestamps.js";
export * from "../../bindings-js/js/uuid.js";
