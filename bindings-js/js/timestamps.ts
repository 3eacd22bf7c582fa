import { dateOf } from "./decoded.js";
import { call, refuseSurplus, respelt } from "./engine.js";
import type { TimeInput } from "./layout.js";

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

/** A Unix timestamp as a Date. There is no default unit. */
export function toDate(count: number | bigint | string, unit: Unit): Date {
  refuseSurplus(arguments[2]);
  // A whole number of seconds or milliseconds that is this small needs no check, and no rounding.
  if (Number.isInteger(count) && Math.abs(count as number) < 2 ** 42) {
    if (unit === "ms") return new Date(count as number);
    if (unit === "s") return new Date((count as number) * 1000);
  }
  return dateOf(call("toUnixMs", count, unit));
}

/** Where the true time lies, for a date stored after seconds were read as milliseconds, or the reverse. */
export function repairTimestamp(stored: TimeInput): Repair {
  return call("repairTimestamp", stored);
}

/** Which kinds of database column can hold a time. */
export function timeFits(time: TimeInput): TimeFits {
  return respelt(call("timeFits", time));
}
