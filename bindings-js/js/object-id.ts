import { isRow, laterOptions, options as asOptions } from "./options.js";
import { rustFunctions } from "./rust.js";

/** An ObjectId's parts. The last three are null unless it was decoded as legacy. */
export interface DecodedObjectId {
  /** In lower case. */
  id: string;
  unixMs: number;
  time: Date;
  machine: number | null;
  pid: number | null;
  counter: number | null;
}

const inRust = rustFunctions("objectId", "decodeObjectId");

/** A MongoDB ObjectId as 24 hex digits. `legacy` puts the machine and process in place of the random bytes. */
export function objectId(options?: { legacy?: boolean | undefined } & object): string {
  return inRust.objectId(isRow(options, arguments[1], "legacy") ? undefined : asOptions(options)).text;
}

/** Reads 24 hex digits or 12 bytes. `legacy` also reads the machine, process and counter of the older form. */
export function decodeObjectId(
  value: string | Uint8Array | { toHexString(): string },
  options?: { legacy?: boolean | undefined },
): DecodedObjectId {
  const parts = inRust.decodeObjectId(value, laterOptions(options));
  return {
    id: parts.text,
    unixMs: parts.number(1),
    time: parts.date(2)!,
    machine: parts.numberOrNull(3),
    pid: parts.numberOrNull(4),
    counter: parts.numberOrNull(5),
  };
}
