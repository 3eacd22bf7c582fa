import type { TimeInput } from "./inputs.js";
import { isRow, refuseSurplus, valueOrOptions } from "./options.js";
import { rustFunctions } from "./rust.js";

/** A ULID's time, and its two ways of being written. */
export interface DecodedUlid {
  /** In upper case. */
  id: string;
  unixMs: number;
  time: Date;
  /** The same 128 bits, for a uuid column. It has no valid version. */
  uuid: string;
}

/** The shape of a Nano ID. */
export interface NanoidOptions {
  /** From 1 to 1,024 characters. Default 21. */
  size?: number | undefined;
  /** From 2 to 256 different characters. By default letters, digits, "_" and "-". */
  alphabet?: string | undefined;
}

const inRust = rustFunctions("ulid", "decodeUlid", "ulidBounds", "nanoid");

/** A ULID: milliseconds, then random bits. Without a time, each is above all that this process made before. */
export function ulid(time?: TimeInput | ({ time?: TimeInput | undefined } & object)): string {
  return inRust.ulid(time && isRow(time, arguments[1], "time") ? undefined : valueOrOptions(time)).text;
}

/** Reads a ULID in either case, or a UUID as the ULID with the same bits. */
export function decodeUlid(value: string | Uint8Array): DecodedUlid {
  const parts = inRust.decodeUlid(value);
  return { id: parts.string(0), unixMs: parts.number(1), time: parts.date(2)!, uuid: parts.string(3) };
}

/** `[low, high]` such that `low <= id < high` for the ULIDs with `start <= time < end`. */
export function ulidBounds(start: TimeInput, end: TimeInput): [low: string, high: string] {
  refuseSurplus(arguments[2]);
  return inRust.ulidBounds(start, end).value<[string, string]>(0);
}

/** A Nano ID: random characters. The size and the alphabet may be arguments or options. */
export function nanoid(
  size?: number | (NanoidOptions & object),
  alphabet?: string | (Pick<NanoidOptions, "alphabet"> & object),
): string;
/** A Nano ID, as a callback of `Array.from` or `map`. */
export function nanoid(nothing: unknown, index: number): string;
export function nanoid(size?: unknown, alphabet?: unknown): string {
  // An index after a size is refused, since `[1, 2, 3].map(nanoid)` would give IDs of those lengths.
  const isCallback =
    size === undefined || size === null ? typeof alphabet === "number" : isRow(size, alphabet, "size", "alphabet");
  return (isCallback ? inRust.nanoid() : inRust.nanoid(valueOrOptions(size), valueOrOptions(alphabet))).text;
}
