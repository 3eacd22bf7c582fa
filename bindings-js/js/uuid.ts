import type { TimeInput } from "./inputs.js";
import { options as asOptions, refuseSurplus, valueOrOptions } from "./options.js";
import { MAX_LENGTH, other } from "./values.js";
import { rustFunctions, type Call } from "./rust.js";

/** A UUID as 16 bytes, or as text: hyphenated or not, in braces, or as a URN. */
export type UuidInput = string | Uint8Array;

/** The node of a version 1, 2 or 6 UUID. */
export interface NodeOptions {
  /** A 48-bit integer, 6 bytes or 12 hex digits. By default it is random, so that no MAC address leaks. */
  node?: number | bigint | string | Uint8Array | undefined;
}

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

const inRust = rustFunctions(
  "uuid1",
  "uuid2",
  "uuid3",
  "uuid4",
  "uuid5",
  "uuid6",
  "uuid7",
  "uuid8",
  "uuid7Bounds",
  "decodeUuid",
  "isUuid",
);

/** A name is the one argument that may have any length, so it goes to Rust a piece at a time. */
function hashName(hash: Call, namespace: unknown, name: string | Uint8Array): string {
  const length = typeof name === "string" || ArrayBuffer.isView(name) ? name.length : 0;
  let start = 0;
  while (length - start > MAX_LENGTH) {
    // A piece of text must not end between the halves of a surrogate pair.
    const end =
      start + MAX_LENGTH - Number(typeof name === "string" && name.codePointAt(start + MAX_LENGTH - 1)! > 0xffff);
    hash(namespace, name.slice(start, end), start === 0, false);
    start = end;
  }
  return hash(namespace, start === 0 ? name : name.slice(start), start === 0, true).text;
}

/** Version 1: a time and a node. */
export function uuid1(options?: NodeOptions): string {
  return inRust.uuid1(asOptions(options)).text;
}

/** Version 2, DCE Security. After 64 in 7 minutes for the same arguments, it throws `sequence_exhausted`. */
export function uuid2(domain: "person" | "group" | "org" | number, localId: number, options?: NodeOptions): string {
  return inRust.uuid2(domain, localId, asOptions(options)).text;
}

/** Version 3: the MD5 of a name. With null for a namespace, it equals Java's `UUID.nameUUIDFromBytes`. */
export function uuid3(namespace: UuidInput | null, name: string | Uint8Array): string {
  // A misspelt constant is undefined, and must not pass for "no namespace".
  return hashName(inRust.uuid3, namespace === undefined ? other("undefined") : namespace, name);
}

/** Version 4: 122 bits of cryptographic randomness. */
export function uuid4(): string {
  return inRust.uuid4().text;
}

/** Version 5: the SHA-1 of a name. The namespace is a UUID, or "dns", "url", "oid" or "x500". */
export function uuid5(namespace: UuidInput, name: string | Uint8Array): string {
  return hashName(inRust.uuid5, namespace, name);
}

/** Version 6: as version 1, in an order that sorts by time. */
export function uuid6(options?: NodeOptions): string {
  return inRust.uuid6(asOptions(options)).text;
}

/** Version 7: milliseconds, then random bits. Without a time, each is above all that this process made before. */
export function uuid7(time?: TimeInput | { time?: TimeInput | undefined }): string {
  return inRust.uuid7(valueOrOptions(time)).text;
}

/** Version 8: your 16 bytes, with six bits overwritten by the version and the variant. */
export function uuid8(data: UuidInput): string {
  return inRust.uuid8(data).text;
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

/** Whether `decodeUuid` would succeed. It never throws. */
export function isUuid(value: unknown): boolean {
  return inRust.isUuid(value).flag(0);
}
