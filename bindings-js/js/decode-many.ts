import { decodeColumn, type DecodeManyOptions, type Ids } from "./columns.js";
import { Kept, rust } from "./rust.js";

const planForKind = rust("planForKind");

/**
 * Decodes many IDs, as text, bytes or bson's objects, into a column of Unix milliseconds. A null, or an ID that holds no
 * time, gives NaN.
 * @param kind What they are, such as "uuid", "uuid7", "objectid" or "ulid". A layout's name or spec adds its fields.
 */
export function decodeMany(
  ids: Ids | readonly (string | Uint8Array | { toHexString(): string } | null | undefined)[],
  kind: string,
  options?: DecodeManyOptions,
): { unixMs: Float64Array; [field: string]: Float64Array } {
  return decodeColumn(ids, (given) => new Kept(planForKind(kind, given)), options) as { unixMs: Float64Array };
}
