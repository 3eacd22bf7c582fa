import type { TimeInput } from "./inputs.js";
import { refuseSurplus } from "./options.js";
import { respelt } from "./spelling.js";
import { rustFunctions } from "./rust.js";

/** The unit of a Unix timestamp. */
export type Unit = "s" | "ms" | "us" | "ns";

/** The range that a wrongly stored date's true timestamp lies in, both ends included. */
export interface Repair {
  cause: "seconds_read_as_milliseconds" | "milliseconds_read_as_seconds";
  earliest: Date;
  latest: Date;
}

/** Whether each kind of column holds a time. The integers hold it as Unix seconds. */
export interface TimeFits {
  /** From 1901 to 2038-01-19T03:14:07Z. */
  signedInt: boolean;
  /** From 1970 to 2106. */
  unsignedInt: boolean;
  /** From 1970-01-01T00:00:01Z to 2038-01-19T03:14:07Z. */
  mysqlTimestamp: boolean;
  /** From 1000 to 9999. */
  mysqlDatetime: boolean;
}

const inRust = rustFunctions("toDate", "repairTimestamp", "timeFits");

/** A Unix timestamp as a Date. There is no default unit. */
export function toDate(count: number | bigint | string, unit: Unit): Date {
  refuseSurplus(arguments[2]);
  return inRust.toDate(count, unit).date(0)!;
}

/** Where the true time lies, for a date stored after seconds were read as milliseconds, or the reverse. */
export function repairTimestamp(stored: TimeInput): Repair {
  return inRust.repairTimestamp(stored).value<Repair>(0);
}

/** Which kinds of database column can hold a time. */
export function timeFits(time: TimeInput): TimeFits {
  return respelt(inRust.timeFits(time).value<object>(0));
}
