import { Layout, inferLayout, layoutSql } from "snowmint";
import { rowsOf } from "./rows.js";

export function report() {
  const discord = new Layout("discord");
  const quoted = layoutSql(discord, "my id", "duckdb").includes('"my id"');
  return { preset: inferLayout(...rowsOf(discord)).preset, quoted };
}
