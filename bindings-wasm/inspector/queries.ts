/** The conditions that select a range of IDs. */

import { rustFunctions } from "../../bindings-js/js/rust.js";
import type { Layout } from "../js/index.js";
import type { Column } from "./column-name.js";

const inRust = rustFunctions("kindsWithBounds", "kindBounds");

export interface Range {
  low: string;
  high: string;
  query?: string;
}

export function snowflakeRange(layout: Layout, column: Column, start: string, end: string): Range {
  const [low, high] = layout.bounds(start, end);
  const id = column.sql;
  // A bound that the column can't hold is left out, since every stored ID is below it anyway.
  const columnBits = ["mysql", "duckdb", "clickhouse"].includes(column.dialect) ? 64n : 63n;
  const query = high >= 1n << columnBits ? `${id} >= ${low}` : `${id} >= ${low} AND ${id} < ${high}`;
  return { low: String(low), high: String(high), query };
}

/** The condition holds for a UUID in either case, with or without hyphens. For bytes it holds too, or it is an error. */
function uuid7Range(column: Column, low: string, high: string): Range {
  const between = (id: string, spelt = (bound: string) => bound): Range => {
    return { low, high, query: `${id} >= '${spelt(low)}' AND ${id} < '${spelt(high)}'` };
  };
  const id = column.sql;
  if (column.dialect === "postgresql" || column.dialect === "duckdb") return between(`CAST(${id} AS UUID)`);
  // The others compare text with bytes without a word, and ClickHouse orders its UUIDs by their second half.
  const text = column.dialect === "clickhouse" ? `toString(${id})` : id;
  const digits = `lower(CASE WHEN length(hex(${id})) = 32 THEN hex(${id}) ELSE replace(${text}, '-', '') END)`;
  return between(digits, (bound) => bound.replaceAll("-", ""));
}

/** The name and the title of each format whose IDs sort by time. */
export function formatsWithRanges(): [name: string, title: string][] {
  return inRust.kindsWithBounds().value(0);
}

/** Any other format's query depends on how its column spells it, so it has none here. */
export function formatRange(kind: string, column: () => Column, start: string, end: string): Range {
  const [low, high] = inRust.kindBounds(kind, start, end).value<[string, string]>(0);
  if (kind === "objectid")
    return { low, high, query: `{ _id: { $gte: ObjectId("${low}"), $lt: ObjectId("${high}") } }` };
  return kind === "uuid7" ? uuid7Range(column(), low, high) : { low, high };
}
