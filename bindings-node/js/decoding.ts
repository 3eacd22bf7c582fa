/** Fast paths for reading a UUID or an ObjectId in its usual form. Anything else goes to the shared functions. */

import { FIELDS, SCRATCH_WORDS, UNIX_MS } from "../../bindings-js/js/engine.js";
import * as objectIds from "../../bindings-js/js/object-id.js";
import * as uuids from "../../bindings-js/js/uuid.js";
import { addon } from "./addon.js";

const numbers = new Float64Array(SCRATCH_WORDS);
const { uuid: readUuid, objectId: readObjectId } = addon.decoders(numbers.buffer);

function orNull(place: number): number | null {
  const value = numbers[place]!;
  return Number.isNaN(value) ? null : value;
}

/** Reads a UUID of any version. */
export function decodeUuid(value: uuids.UuidInput | { toHexString(): string }): uuids.DecodedUuid {
  readUuid(value);
  const version = numbers[FIELDS]! | 0;
  if (version === 0) return uuids.decodeUuid(value);
  const unixMs = orNull(UNIX_MS);
  return {
    id: value as string,
    version,
    variant: "rfc9562",
    unixMs,
    time: unixMs === null ? null : new Date(unixMs),
    node: orNull(FIELDS + 1),
    clockSeq: orNull(FIELDS + 2),
    domain: orNull(FIELDS + 3),
    localId: orNull(FIELDS + 4),
  };
}

/** Whether `decodeUuid` would succeed. It never throws. */
export function isUuid(value: unknown): boolean {
  readUuid(value);
  return numbers[FIELDS] !== 0 || uuids.isUuid(value);
}

/** Reads 24 hex digits or 12 bytes. `legacy` also reads the machine, process and counter of the older form. */
export function decodeObjectId(
  value: string | Uint8Array | { toHexString(): string },
  options?: { legacy?: boolean | undefined },
): objectIds.DecodedObjectId {
  readObjectId(value);
  const unixMs = numbers[UNIX_MS]!;
  // `ids.map(decodeObjectId)` passes an index here.
  const isPlain = options === undefined || typeof options === "number";
  if (!isPlain || Number.isNaN(unixMs)) return objectIds.decodeObjectId(value, options);
  return { id: value as string, unixMs, time: new Date(unixMs), machine: null, pid: null, counter: null };
}
