/** The work of `Layout.sql` and `Layout.infer`. It is apart from the class, so that a bundled page can do without it. */

import { call, flatten, respelt, type Engine } from "./engine.js";

const ROWS_A_CALL = 1_000;

function isColumn(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

/** @internal */
export const tables: NonNullable<Engine["tables"]> = {
  sql: (spec, column, dialect, options) => call("sql", spec, column, dialect, ...flatten(options)),

  infer(ids, times) {
    if (!isColumn(ids) || !isColumn(times) || ids.length !== times.length) return call("notTwoColumns");
    // The first call is made even with no rows, since it forgets those of an `infer` that failed.
    for (let first = 0; first === 0 || first < ids.length; first += ROWS_A_CALL) {
      const rows: unknown[] = [];
      for (let row = first; row < Math.min(first + ROWS_A_CALL, ids.length); row++) rows.push(ids[row], times[row]);
      call("inferRows", first, ...rows);
    }
    return respelt(call("inferred"));
  },
};
