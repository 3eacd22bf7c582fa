/** The conditions that select a range of IDs. */

import { rustFunctions } from "../../bindings-js/js/rust.js";
import type { Dialect, Layout } from "../js/index.js";

const inRust = rustFunctions("kindsWithBounds", "kindBounds");

export const DEFAULT_COLUMN = "id";

/** Where the IDs are stored. */
export interface Column {
  name: string;
  dialect: Dialect;
}

export interface Range {
  low: string;
  high: string;
  query?: string;
}

/** Spelt as in `Layout.sql`, except that the default name needs no quotes anywhere. */
function quoted({ name, dialect }: Column): string {
  if (name === DEFAULT_COLUMN) return name;
  if (dialect === "postgresql" || dialect === "duckdb") return `"${name.replaceAll('"', '""')}"`;
  return `\`${dialect === "clickhouse" ? name.replace(/[\\`]/g, "\\$&") : name.replaceAll("`", "``")}\``;
}

export function snowflakeRange(layout: Layout, column: Column, start: string, end: string): Range {
  const [low, high] = layout.bounds(start, end);
  const id = quoted(column);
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
  const id = quoted(column);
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
