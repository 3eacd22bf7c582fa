/** The UUIDs that most programs need. The other versions are in `uuid-versions.ts`. */

import type { TimeInput } from "./inputs.js";
import { isRow, refuseSurplus, valueOrOptions } from "./options.js";
import { rustFunctions } from "./rust.js";

/** A UUID as 16 bytes, or as text: hyphenated or not, in braces, or as a URN. */
export type UuidInput = string | Uint8Array;

/** A UUID's parts. Those that its version lacks are null. */
export interface DecodedUuid {
  /** Hyphenated, in lower case. */
  id: string;
  /** Null outside the variant of RFC 9562, as for the nil and max UUIDs. */
  version: number | null;
  variant: "ncs" | "rfc9562" | "microsoft" | "future";
  /** For versions 1, 2, 6 and 7. Version 2's is up to 429.5 seconds early. */
  unixMs: number | null;
  time: Date | null;
  node: number | null;
  clockSeq: number | null;
  /** For version 2: 0 is a person, 1 a group, 2 an organisation. */
  domain: number | null;
  localId: number | null;
}

/** The UUID with no bit set. */
export const NIL_UUID = "00000000-0000-0000-0000-000000000000";
/** The UUID with every bit set. */
export const MAX_UUID = "ffffffff-ffff-ffff-ffff-ffffffffffff";
/** The namespace for domain names. */
export const NAMESPACE_DNS = "6ba7b810-9dad-11d1-80b4-00c04fd430c8";
/** The namespace for URLs. */
export const NAMESPACE_URL = "6ba7b811-9dad-11d1-80b4-00c04fd430c8";
/** The namespace for ISO object identifiers. */
export const NAMESPACE_OID = "6ba7b812-9dad-11d1-80b4-00c04fd430c8";
/** The namespace for X.500 distinguished names. */
export const NAMESPACE_X500 = "6ba7b814-9dad-11d1-80b4-00c04fd430c8";

const inRust = rustFunctions("uuid4", "uuid7", "uuid7Bounds", "decodeUuid", "isUuid");

/** Version 4: 122 bits of cryptographic randomness. */
export function uuid4(): string {
  return inRust.uuid4().text;
}

/** Version 7: milliseconds, then random bits. Without a time, each is above all that this process made before. */
export function uuid7(time?: TimeInput | ({ time?: TimeInput | undefined } & object)): string {
  return inRust.uuid7(time && isRow(time, arguments[1], "time") ? undefined : valueOrOptions(time)).text;
}

/** `[low, high]` such that `low <= id < high` for the version 7 UUIDs with `start <= time < end`. */
export function uuid7Bounds(start: TimeInput, end: TimeInput): [low: string, high: string] {
  refuseSurplus(arguments[2]);
  return inRust.uuid7Bounds(start, end).value<[string, string]>(0);
}

/** Reads a UUID of any version. */
export function decodeUuid(value: UuidInput | { toHexString(): string }): DecodedUuid {
  const parts = inRust.decodeUuid(value);
  return {
    id: parts.string(0),
    version: parts.numberOrNull(1),
    variant: parts.string(2) as DecodedUuid["variant"],
    unixMs: parts.numberOrNull(3),
    time: parts.date(4),
    node: parts.numberOrNull(5),
    clockSeq: parts.numberOrNull(6),
    domain: parts.numberOrNull(7),
    localId: parts.numberOrNull(8),
  };
}

/** Whether it is text that a uuid column takes as it is: 36 characters, in either case. `decodeUuid` reads more forms. */
export function isUuid(value: unknown): boolean {
  return inRust.isUuid(value).flag(0);
}
