/** The exports that need no wasm module. */

export { SnowmintError } from "../../../bindings-js/js/error.js";
export { jsonReplacer } from "../../../bindings-js/js/json.js";
export { afterRestore } from "../modules.js";
export * from "../node-only.js";
