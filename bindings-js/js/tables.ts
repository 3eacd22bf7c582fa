/** What a database's tables need: SQL for a layout, and the layout of their rows. */

import type { Ids } from "./columns.js";
import type { LayoutInput, TimeInput } from "./inputs.js";
import { Layout, tables, type Dialect, type Inferred } from "./layout.js";
import { options as asOptions, refuseSurplus } from "./options.js";
import { Kept, rust } from "./rust.js";
import { specOf } from "./shape.js";
import { respelt } from "./spelling.js";

const sql = rust("sql");
const newInference = rust("newInference");
const inferRow = rust("inferRow");
const inferred = rust("inferred");
const notTwoColumns = rust("notTwoColumns");

/**
 * A SQL expression for the time of the IDs in an integer column, whose name is quoted. `part` picks a field instead.
 * With the part "floor" the column holds times, and the expression gives the low end of `bounds` for each.
 */
export function layoutSql(
  layout: LayoutInput,
  column: string,
  dialect: Dialect,
  options?: { part?: string | undefined },
): string {
  return sql(specOf(layout), column, dialect, asOptions(options)).text;
}

function isColumn(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

/** Works out the layout of IDs from the times at which their rows were made. A row with a null is skipped. */
export function inferLayout(ids: Ids, times: readonly (TimeInput | null | undefined)[]): Inferred {
  refuseSurplus(arguments[2]);
  if (!isColumn(ids) || !isColumn(times) || ids.length !== times.length) return notTwoColumns().value<never>(0);
  const rows = new Kept(newInference());
  try {
    for (let row = 0; row < ids.length; row++) inferRow(rows.number, row, ids[row], times[row]);
    const found = respelt<Inferred>(inferred(rows.number).value<object>(0));
    return { ...found, layout: new Layout(found.layout) };
  } finally {
    rows.free();
  }
}

/** @internal Makes `Layout.sql` and `Layout.infer` work. */
export function addTableMethods(): void {
  Object.assign(tables, { inferLayout, layoutSql });
}
