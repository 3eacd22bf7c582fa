/** Reads UUIDs and ULIDs. */

import type { UuidInput } from "./inputs.js";
import { rustFunctions } from "./rust.js";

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

/** A ULID's time, and its two ways of being written. */
export interface DecodedUlid {
  /** In upper case. */
  id: string;
  unixMs: number;
  time: Date;
  /** The same 128 bits, for a uuid column. It has no valid version. */
  uuid: string;
}

const inRust = rustFunctions("decodeUuid", "decodeUlid");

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

/** Reads a ULID in either case, or a UUID as the ULID with the same bits. */
export function decodeUlid(value: string | Uint8Array): DecodedUlid {
  const parts = inRust.decodeUlid(value);
  return { id: parts.string(0), unixMs: parts.number(1), time: parts.date(2)!, uuid: parts.string(3) };
}
