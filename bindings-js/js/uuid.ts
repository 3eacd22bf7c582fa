import { call, engine, flatten, optionOrOptions, refuseSurplus, respelt, succeeds } from "./engine.js";
import type { TimeInput } from "./layout.js";
import { MAX_LENGTH, intact, isLong } from "./limits.js";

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

/** A name is the one argument that may have any length. A long one goes to Rust a piece at a time. */
function hashName(version: "uuid3" | "uuid5", namespace: unknown, given: unknown): string {
  const name = intact(given) as string | Uint8Array;
  if (!isLong(name)) return call(version, namespace, name);
  call(`${version}Start`, namespace, "");
  for (let start = 0; start < name.length;) {
    // A piece of text must not end between the halves of a surrogate pair.
    const splitsPair = typeof name === "string" && name.codePointAt(start + MAX_LENGTH - 1)! > 0xffff;
    const end = start + MAX_LENGTH - Number(splitsPair);
    call("namePiece", typeof name === "string" ? name.slice(start, end) : name.subarray(start, end));
    start = end;
  }
  return call("nameEnd", "");
}

/** Version 1: a time and a node. */
export function uuid1(options?: NodeOptions): string {
  return call("uuid1", ...flatten(options));
}

/** Version 2, DCE Security. After 64 in 7 minutes for the same arguments, it throws `sequence_exhausted`. */
export function uuid2(domain: "person" | "group" | "org" | number, localId: number, options?: NodeOptions): string {
  return call("uuid2", domain, localId, ...flatten(options));
}

/** Version 3: the MD5 of a name. With null for a namespace, it equals Java's `UUID.nameUUIDFromBytes`. */
export function uuid3(namespace: UuidInput | null, name: string | Uint8Array): string {
  // A misspelt constant is undefined, and must not pass for "no namespace".
  return hashName("uuid3", namespace === undefined ? new Error("undefined") : namespace, name);
}

/** Version 4: 122 bits of cryptographic randomness. */
export function uuid4(): string {
  return engine.quick.uuid4?.() ?? call("uuid4");
}

/** Version 5: the SHA-1 of a name. The namespace is a UUID, or "dns", "url", "oid" or "x500". */
export function uuid5(namespace: UuidInput, name: string | Uint8Array): string {
  return engine.quick.uuid5?.(namespace, name) ?? hashName("uuid5", namespace, name);
}

/** Version 6: as version 1, in an order that sorts by time. */
export function uuid6(options?: NodeOptions): string {
  return call("uuid6", ...flatten(options));
}

/** Version 7: milliseconds, then random bits. Without a time, each is above all that this process made before. */
export function uuid7(time?: TimeInput | { time?: TimeInput | undefined }): string {
  if (time === undefined) return engine.quick.uuid7?.() ?? call("uuid7");
  return call("uuid7", ...optionOrOptions("time", time));
}

/** Version 8: your 16 bytes, with six bits overwritten by the version and the variant. */
export function uuid8(data: UuidInput): string {
  return call("uuid8", data);
}

/** `[low, high]` such that `low <= id < high` for the version 7 UUIDs with `start <= time < end`. */
export function uuid7Bounds(start: TimeInput, end: TimeInput): [low: string, high: string] {
  refuseSurplus(arguments[2]);
  return call("uuid7Bounds", start, end);
}

/** Reads a UUID of any version. */
export function decodeUuid(value: UuidInput | { toHexString(): string }): DecodedUuid {
  return respelt(call("decodeUuid", value));
}

/** Whether `decodeUuid` would succeed. It never throws. */
export function isUuid(value: unknown): boolean {
  return succeeds(() => call("decodeUuid", value));
}
