import type { TimeInput } from "./inputs.js";
import { laterOptions, options as asOptions, refuseSurplus } from "./options.js";
import { rust, take } from "./wire.js";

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

const inRust = {
  objectId: rust<string>("objectId"),
  decodeObjectId: rust<string>("decodeObjectId"),
  objectIdBounds: rust<[string, string]>("objectIdBounds"),
};

/** A MongoDB ObjectId as 24 hex digits. `legacy` puts the machine and process in place of the random bytes. */
export function objectId(options?: { legacy?: boolean | undefined }): string {
  return inRust.objectId(asOptions(options));
}

/** Reads 24 hex digits or 12 bytes. `legacy` also reads the machine, process and counter of the older form. */
export function decodeObjectId(
  value: string | Uint8Array | { toHexString(): string },
  options?: { legacy?: boolean | undefined },
): DecodedObjectId {
  const id = inRust.decodeObjectId(value, laterOptions(options));
  return { id, unixMs: take(), time: take(), machine: take(), pid: take(), counter: take() };
}

/** `[low, high]` such that `low <= id < high` for the ObjectIds with `start <= time < end`. */
export function objectIdBounds(start: TimeInput, end: TimeInput): [low: string, high: string] {
  refuseSurplus(arguments[2]);
  return inRust.objectIdBounds(start, end);
}
