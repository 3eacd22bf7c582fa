/** UUIDs of versions 1, 2, 3, 5, 6 and 8. */

import type { UuidInput } from "./inputs.js";
import { isRow, options as asOptions } from "./options.js";
import { rustFunctions, type Call } from "./rust.js";
import { MAX_LENGTH, other } from "./values.js";

/** The node of a version 1, 2 or 6 UUID. */
export interface NodeOptions {
  /** A 48-bit integer, 6 bytes or 12 hex digits. By default it is random, so that no MAC address leaks. */
  node?: number | bigint | string | Uint8Array | undefined;
}

const inRust = rustFunctions("uuid1", "uuid2", "uuid3", "uuid5", "uuid6", "uuid8");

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
export function uuid1(options?: NodeOptions & object): string {
  return inRust.uuid1(isRow(options, arguments[1], "node") ? undefined : asOptions(options)).text;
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

/** Version 5: the SHA-1 of a name. The namespace is a UUID, or "dns", "url", "oid" or "x500". */
export function uuid5(namespace: UuidInput, name: string | Uint8Array): string {
  return hashName(inRust.uuid5, namespace, name);
}

/** Version 6: as version 1, in an order that sorts by time. */
export function uuid6(options?: NodeOptions & object): string {
  return inRust.uuid6(isRow(options, arguments[1], "node") ? undefined : asOptions(options)).text;
}

/** Version 8: your 16 bytes, with six bits overwritten by the version and the variant. */
export function uuid8(data: UuidInput): string {
  return inRust.uuid8(data).text;
}
