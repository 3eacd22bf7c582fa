import { call, engine, flatten, isLeftOut, refuseSurplus, respelt } from "./engine.js";
import type { TimeInput } from "./layout.js";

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

/** A MongoDB ObjectId as 24 hex digits. `legacy` puts the machine and process in place of the random bytes. */
export function objectId(options?: { legacy?: boolean | undefined }): string {
  return (options === undefined && engine.quick.objectId?.()) || call("objectId", ...flatten(options));
}

/** Reads 24 hex digits or 12 bytes. `legacy` also reads the machine, process and counter of the older form. */
export function decodeObjectId(
  value: string | Uint8Array | { toHexString(): string },
  options?: { legacy?: boolean | undefined },
): DecodedObjectId {
  return respelt(call("decodeObjectId", value, ...(isLeftOut(options) ? [] : flatten(options))));
}

/** `[low, high]` such that `low <= id < high` for the ObjectIds with `start <= time < end`. */
export function objectIdBounds(start: TimeInput, end: TimeInput): [low: string, high: string] {
  refuseSurplus(arguments[2]);
  return call("objectIdBounds", start, end);
}
