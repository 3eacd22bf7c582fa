/** The exports that need only the first wasm module. */

import "./engine.js";

export type { DecodeManyOptions, Ids } from "../../bindings-js/js/columns.js";
export { Decoded } from "../../bindings-js/js/decoded.js";
export * from "../../bindings-js/js/encoding.js";
export { SnowmintError, type ErrorCode } from "../../bindings-js/js/error.js";
export { IdGenerator, type GeneratorOptions } from "../../bindings-js/js/generator.js";
export { jsonReplacer } from "../../bindings-js/js/json.js";
export * from "../../bindings-js/js/layout.js";
