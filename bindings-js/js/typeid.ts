import { isRow, refuseSurplus } from "./options.js";
import { rustFunctions } from "./rust.js";

/** A TypeID's parts. */
export interface DecodedTypeId {
  id: string;
  prefix: string;
  uuid: string;
  /** Null unless the UUID is of version 7. */
  unixMs: number | null;
  time: Date | null;
}

const inRust = rustFunctions("typeid", "decodeTypeid");

/** A TypeID with no prefix. */
export function typeid(prefix?: ""): string;
/** A TypeID, such as "user_01h455vb4pex5vsknk084sn02q": the prefix, and a new version 7 UUID. */
export function typeid<Prefix extends string>(prefix: Prefix): `${Prefix}_${string}`;
export function typeid(prefix = ""): string {
  if (isRow(prefix, arguments[1])) return inRust.typeid().text;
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
