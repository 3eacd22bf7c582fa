/** Functions that stand in for shared ones, to take their usual arguments by a fast path. Anything else goes on to those. */

import { FIELDS, SCRATCH_WORDS, UNIX_MS, isLeftOut } from "../../bindings-js/js/engine.js";
import * as encodings from "../../bindings-js/js/encoding.js";
import { following } from "../../bindings-js/js/following.js";
import type { Id } from "../../bindings-js/js/layout.js";
import * as objectIds from "../../bindings-js/js/object-id.js";
import * as textIds from "../../bindings-js/js/text-ids.js";
import * as uuids from "../../bindings-js/js/uuid.js";
import { addon } from "./addon.js";
import { quick } from "./engine.js";

const numbers = new Float64Array(SCRATCH_WORDS);
const ids = new BigUint64Array(numbers.buffer);
const read = addon.decoders(numbers.buffer);

function orNull(place: number): number | null {
  const value = numbers[place]!;
  return Number.isNaN(value) ? null : value;
}

/** Reads a UUID of any version. */
export function decodeUuid(value: uuids.UuidInput | { toHexString(): string }): uuids.DecodedUuid {
  read.uuid(value);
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
  read.uuid(value);
  return numbers[FIELDS] !== 0 || uuids.isUuid(value);
}

/** Reads 24 hex digits or 12 bytes. `legacy` also reads the machine, process and counter of the older form. */
export function decodeObjectId(
  value: string | Uint8Array | { toHexString(): string },
  options?: { legacy?: boolean | undefined },
): objectIds.DecodedObjectId {
  read.objectId(value);
  const unixMs = numbers[UNIX_MS]!;
  if (!isLeftOut(options) || Number.isNaN(unixMs)) return objectIds.decodeObjectId(value, options);
  return { id: value as string, unixMs, time: new Date(unixMs), machine: null, pid: null, counter: null };
}

/** Reads a ULID in either case, or a UUID as the ULID with the same bits. */
export function decodeUlid(value: string | Uint8Array): textIds.DecodedUlid {
  const uuid = read.ulid(value);
  if (uuid === undefined) return textIds.decodeUlid(value);
  const unixMs = numbers[UNIX_MS]!;
  return { id: value as string, unixMs, time: new Date(unixMs), uuid };
}

/** Reads a TypeID with any prefix. To take only one, use `IdCodec.plain(prefix, { kind: "uuid" })`. */
export function decodeTypeid(text: string): textIds.DecodedTypeId {
  const uuid = read.typeid(text);
  if (uuid === undefined) return textIds.decodeTypeid(text);
  const unixMs = orNull(UNIX_MS);
  // The last 26 characters are the UUID, and an underscore stands before them.
  return { id: text, prefix: text.slice(0, -27), uuid, unixMs, time: unixMs === null ? null : new Date(unixMs) };
}

/** Reads an ID that is written in an encoding, by default decimal. */
export function parseId(text: string, encoding?: encodings.Encoding): bigint {
  if (encoding !== undefined) return read.parse(text, encoding) ? ids[0]! : encodings.parseId(text, encoding);
  read.decimal(text);
  return Number.isNaN(numbers[UNIX_MS]) ? encodings.parseId(text) : ids[0]!;
}

/** Writes an ID in an encoding. */
export function formatId(id: Id, encoding: encodings.Encoding): string {
  return read.format(id, encoding) ?? encodings.formatId(id, encoding);
}

/** Version 1: a time and a node. */
export function uuid1(options?: uuids.NodeOptions): string {
  return (options === undefined && !following.depth && quick.uuid1()) || uuids.uuid1(options);
}

/** Version 3: the MD5 of a name. With null for a namespace, it equals Java's `UUID.nameUUIDFromBytes`. */
export function uuid3(namespace: uuids.UuidInput | null, name: string | Uint8Array): string {
  return quick.uuid3(namespace, name) ?? uuids.uuid3(namespace, name);
}

/** Version 6: as version 1, in an order that sorts by time. */
export function uuid6(options?: uuids.NodeOptions): string {
  return (options === undefined && !following.depth && quick.uuid6()) || uuids.uuid6(options);
}
