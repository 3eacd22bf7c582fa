import type { TimeInput } from "./inputs.js";
import { refuseSurplus, valueOrOptions } from "./options.js";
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

/** A TypeID's parts. */
export interface DecodedTypeId {
  id: string;
  prefix: string;
  uuid: string;
  /** Null unless the UUID is of version 7. */
  unixMs: number | null;
  time: Date | null;
}

/** The shape of a Nano ID. */
export interface NanoidOptions {
  /** From 1 to 1,024 characters. Default 21. */
  size?: number | undefined;
  /** From 2 to 256 different characters. By default letters, digits, "_" and "-". */
  alphabet?: string | undefined;
}

const inRust = rustFunctions("ulid", "decodeUlid", "ulidBounds", "typeid", "decodeTypeid", "nanoid");

/** A ULID: milliseconds, then random bits. Without a time, each is above all that this process made before. */
export function ulid(time?: TimeInput | { time?: TimeInput | undefined }): string {
  return inRust.ulid(valueOrOptions(time)).text;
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

/** A TypeID with no prefix. */
export function typeid(prefix?: ""): string;
/** A TypeID, such as "user_01h455vb4pex5vsknk084sn02q": the prefix, and a new version 7 UUID. */
export function typeid<Prefix extends string>(prefix: Prefix): `${Prefix}_${string}`;
export function typeid(prefix = ""): string {
  refuseSurplus(arguments[1]);
  return inRust.typeid(prefix).text;
}

/** Reads a TypeID with any prefix. To take only one, use `IdCodec.plain(prefix, { kind: "uuid" })`. */
export function decodeTypeid(text: string): DecodedTypeId {
  const parts = inRust.decodeTypeid(text);
  return {
    id: parts.string(0),
    prefix: parts.string(1),
    uuid: parts.string(2),
    unixMs: parts.numberOrNull(3),
    time: parts.date(4),
  };
}

/** A Nano ID: random characters. The size and the alphabet may be arguments or options. */
export function nanoid(size?: number | NanoidOptions, alphabet?: string | Pick<NanoidOptions, "alphabet">): string {
  return inRust.nanoid(valueOrOptions(size), valueOrOptions(alphabet)).text;
}
