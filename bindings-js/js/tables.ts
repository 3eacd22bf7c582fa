/** The work of `Layout.sql` and `Layout.infer`. A bundled page has its Rust only if it imports `snowmint-wasm/tables`. */

import { options as asOptions } from "./options.js";
import { Kept, rust } from "./rust.js";

const sql = rust("sql");
const newInference = rust("newInference");
const inferRow = rust("inferRow");
const inferred = rust("inferred");
const notTwoColumns = rust("notTwoColumns");

export function expression(spec: string, column: unknown, dialect: unknown, options: unknown): string {
  return sql(spec, column, dialect, asOptions(options)).text;
}

function isColumn(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

/** The result's keys are spelt as in Python, and its layout is a spec. */
export function infer(ids: unknown, times: unknown): object {
  if (!isColumn(ids) || !isColumn(times) || ids.length !== times.length) return notTwoColumns().value<never>(0);
  const rows = new Kept(newInference());
  try {
    for (let row = 0; row < ids.length; row++) inferRow(rows.number, row, ids[row], times[row]);
    return inferred(rows.number).value<object>(0);
  } finally {
    rows.free();
  }
}
