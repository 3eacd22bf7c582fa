import { newColumn, planOptions } from "./columns.js";
import { call } from "./engine.js";

/** How many IDs go to Rust in one call, which copies them. */
const BATCH = 256;

/**
 * Decodes many UUIDs, ObjectIds or ULIDs, as text, bytes or bson's objects, into a column of Unix milliseconds. A null, or
 * a UUID that holds no time, gives NaN.
 */
export function decodeMany(
  ids: readonly (string | Uint8Array | { toHexString(): string } | null | undefined)[],
  kind: "uuid" | "objectid" | "ulid",
  options?: {
    /** Which columns to make. There is only "unixMs". */
    columns?: readonly string[] | undefined;
    /** With "null", a bad ID gives NaN rather than an error. */
    errors?: "raise" | "null" | undefined;
  },
): { unixMs: Float64Array } {
  if (!Array.isArray(ids)) call("notAnArray", ids);
  const plan = call("formatPlan", kind, ...planOptions(options));
  const output = newColumn(ids.length);
  for (let first = 0; first < output.length; first += BATCH) {
    const times = call("formatTimes", kind, plan.errors, first, ...ids.slice(first, first + BATCH));
    for (let row = 0; row < times.length; row++) output[first + row] = times[row] ?? NaN;
  }
  return Object.fromEntries(plan.columns.map((name) => [name, output])) as { unixMs: Float64Array };
}
