/** The UUIDs that most programs need. The other versions are in `uuid-versions.ts`. */

import type { TimeInput } from "./inputs.js";
import { isRow, valueOrOptions } from "./options.js";
import { rustFunctions } from "./rust.js";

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

const inRust = rustFunctions("uuid4", "uuid7", "isUuid");

/** Version 4: 122 bits of cryptographic randomness. */
export function uuid4(): string {
  return inRust.uuid4().text;
}

/** Version 7: milliseconds, then random bits. Without a time, each is above all that this process made before. */
export function uuid7(time?: TimeInput | ({ time?: TimeInput | undefined } & object)): string {
  return inRust.uuid7(time && isRow(time, arguments[1], "time") ? undefined : valueOrOptions(time)).text;
}

/** Whether it is text that a uuid column takes as it is: 36 characters, in either case. `decodeUuid` reads more forms. */
export function isUuid(value: unknown): boolean {
  return inRust.isUuid(value).flag(0);
}
