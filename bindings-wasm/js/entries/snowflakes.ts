/** Starts `modules/snowflakes.rs`, and exports what needs it. */

import * as glue from "../../glue/snowflakes_module.js";
import { start } from "../modules.js";

start(glue);

export type { DecodeManyOptions, Ids } from "../../../bindings-js/js/columns.js";
export { Decoded } from "../../../bindings-js/js/decoded.js";
export * from "../../../bindings-js/js/encoding.js";
export { IdGenerator, type GeneratorOptions } from "../../../bindings-js/js/generator.js";
export type * from "../../../bindings-js/js/inputs.js";
export * from "../../../bindings-js/js/layout.js";
export type { Status } from "../../../bindings-js/js/source.js";
