/** The conditions that select a range of IDs. */

import { objectIdBounds, uuid7Bounds, type Dialect, type Layout } from "../js/index.js";

export const DEFAULT_COLUMN = "id";

/** Where the IDs are stored. */
export interface Column {
  name: string;
  dialect: Dialect;
}

export interface Range {
  low: string;
  high: string;
  query: string;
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
export function uuid7Range(column: Column, start: string, end: string): Range {
  const [low, high] = uuid7Bounds(start, end);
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

export function objectIdRange(start: string, end: string): Range {
  const [low, high] = objectIdBounds(start, end);
  return { low, high, query: `{ _id: { $gte: ObjectId("${low}"), $lt: ObjectId("${high}") } }` };
}
