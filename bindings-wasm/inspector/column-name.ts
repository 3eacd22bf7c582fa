/** The ID column as it is typed in a query, such as `m.id`, and as each engine must be given it. */

import { Layout, type Dialect } from "../js/index.js";

const DEFAULT_NAME = "id";
/** A name between dots. Within quotes, a dot belongs to the name. */
const PART = /(?:^|\.)\s*("(?:[^"]|"")*"|`(?:[^`]|``)*`|[^.]*)\s*(?=\.|$)/g;
const QUOTED = /^(["`])(.*)\1$/;
const PLAIN = /^[\p{L}_][\p{L}\d_$]*$/u;

/** Where the IDs are stored. */
export interface Column {
  /** Safe to put in a query. */
  sql: string;
  dialect: Dialect;
}

function nameOf(part: string, dialect: Dialect): string {
  const [, quote, inside = ""] = QUOTED.exec(part) ?? [];
  if (quote) return inside.replaceAll(quote + quote, quote);
  const isFolded = dialect === "postgresql" && PLAIN.test(part);
  return isFolded ? part.replace(/[A-Z]/g, (letter) => letter.toLowerCase()) : part;
}

/** Spelt as in `Layout.sql`. */
function quoted(name: string, dialect: Dialect): string {
  // The library refuses a name that the engine would misread, and any layout will do for asking it.
  new Layout("standard").sql(name, dialect);
  if (dialect === "postgresql" || dialect === "duckdb") return `"${name.replaceAll('"', '""')}"`;
  return `\`${dialect === "clickhouse" ? name.replace(/[\\`]/g, "\\$&") : name.replaceAll("`", "``")}\``;
}

/** Every name is quoted, as it may be a keyword, except that the default needs no quotes anywhere. */
export function readColumn(typed: string, dialect: Dialect): Column {
  const names = Array.from((typed || DEFAULT_NAME).matchAll(PART), ([, part = ""]) => nameOf(part.trim(), dialect));
  return { sql: names.map((name) => (name === DEFAULT_NAME ? name : quoted(name, dialect))).join("."), dialect };
}

/** The expression for an ID's time. `Layout.sql` takes a single name, so the column is put in the place of one. */
export function timeSql(layout: Layout, { sql, dialect }: Column): string {
  return layout.sql(DEFAULT_NAME, dialect).replaceAll(quoted(DEFAULT_NAME, dialect), () => sql);
}
