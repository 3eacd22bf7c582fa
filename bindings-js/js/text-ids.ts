import type { TimeInput } from "./inputs.js";
import { isRow, valueOrOptions } from "./options.js";
import { rustFunctions } from "./rust.js";

/** The shape of a Nano ID. */
export interface NanoidOptions {
  /** From 1 to 1,024 characters. Default 21. */
  size?: number | undefined;
  /** From 2 to 256 different characters. By default letters, digits, "_" and "-". */
  alphabet?: string | undefined;
}

const inRust = rustFunctions("ulid", "nanoid");

/** A ULID: milliseconds, then random bits. Without a time, each is above all that this process made before. */
export function ulid(time?: TimeInput | ({ time?: TimeInput | undefined } & object)): string {
  return inRust.ulid(time && isRow(time, arguments[1], "time") ? undefined : valueOrOptions(time)).text;
}

/** A Nano ID, as a callback of `Array.from` or `map`. */
export function nanoid(nothing: unknown, index: number): string;
/** A Nano ID: random characters. The size and the alphabet may be arguments or options. */
export function nanoid(
  size?: number | (NanoidOptions & object),
  alphabet?: string | (Pick<NanoidOptions, "alphabet"> & object),
): string;
export function nanoid(size?: unknown, alphabet?: unknown): string {
  // An index after a size is refused, since `[1, 2, 3].map(nanoid)` would give IDs of those lengths.
  const isCallback =
    size === undefined || size === null
      ? typeof alphabet === "number"
      : typeof alphabet !== "string" && isRow(size, alphabet, "size", "alphabet");
  return (isCallback ? inRust.nanoid() : inRust.nanoid(valueOrOptions(size), valueOrOptions(alphabet))).text;
}
