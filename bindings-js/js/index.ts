/** The names that `snowmint` and `snowmint-wasm` both export. */

import { addTableMethods } from "./tables.js";

addTableMethods();

export * from "./bounds.js";
export * from "./codec.js";
export type { DecodeManyOptions, Ids } from "./columns.js";
export { Decoded } from "./decoded.js";
export * from "./decode-many.js";
export * from "./decoders.js";
export { formatId, parseId, type Encoding } from "./encoding.js";
export { SnowmintError, type ErrorCode } from "./error.js";
export { IdGenerator, type GeneratorOptions } from "./generator.js";
export { jsonReplacer } from "./json.js";
export type * from "./inputs.js";
export { Layout, type Dialect, type Inferred } from "./layout.js";
export { identify, type Reading } from "./identify.js";
export * from "./object-id.js";
export type { Status } from "./source.js";
export { inferLayout, layoutSql } from "./tables.js";
export * from "./text-ids.js";
export * from "./timestamps.js";
export * from "./typeid.js";
export * from "./uuid.js";
export * from "./uuid-versions.js";
