import { Layout } from "snowmint-wasm";
import "snowmint-wasm/tables";
import { rowsOf } from "./rows.js";

export function report() {
  const discord = new Layout("discord");
  return {
    preset: Layout.infer(...rowsOf(discord)).preset,
    quoted: discord.sql("my id", "duckdb").includes('"my id"'),
  };
}
