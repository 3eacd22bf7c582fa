/** The IDs that a range of time holds. */

import type { TimeInput } from "./inputs.js";
import { refuseSurplus } from "./options.js";
import { rustFunctions } from "./rust.js";

const inRust = rustFunctions("uuid7Bounds", "ulidBounds", "objectIdBounds");

/** `[low, high]` such that `low <= id < high` for the version 7 UUIDs with `start <= time < end`. */
export function uuid7Bounds(start: TimeInput, end: TimeInput): [low: string, high: string] {
  refuseSurplus(arguments[2]);
  return inRust.uuid7Bounds(start, end).value<[string, string]>(0);
}

/** `[low, high]` such that `low <= id < high` for the ULIDs with `start <= time < end`. */
export function ulidBounds(start: TimeInput, end: TimeInput): [low: string, high: string] {
  refuseSurplus(arguments[2]);
  return inRust.ulidBounds(start, end).value<[string, string]>(0);
}

/** `[low, high]` such that `low <= id < high` for the ObjectIds with `start <= time < end`. */
export function objectIdBounds(start: TimeInput, end: TimeInput): [low: string, high: string] {
  refuseSurplus(arguments[2]);
  return inRust.objectIdBounds(start, end).value<[string, string]>(0);
}
