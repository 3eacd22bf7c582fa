import { decodeColumn, type DecodeManyOptions, type Ids } from "./columns.js";
import type { LayoutInput } from "./inputs.js";
import { Kept, rust } from "./rust.js";
import { specOf } from "./shape.js";

const planForKind = rust("planForKind");

/**
 * Decodes many IDs, as text, bytes or bson's objects, into a column of Unix milliseconds. A null, or an ID that holds no
 * time, gives NaN.
 * @param kind What they are, such as "uuid", "uuid7", "objectid" or "ulid". A layout adds its fields.
 */
export function decodeMany(
  ids: Ids | readonly (string | Uint8Array | { toHexString(): string } | null | undefined)[],
  kind: LayoutInput,
  options?: DecodeManyOptions,
): { unixMs: Float64Array; [field: string]: Float64Array } {
  return decodeColumn(ids, (given) => new Kept(planForKind(specOf(kind), given)), options) as { unixMs: Float64Array };
}
