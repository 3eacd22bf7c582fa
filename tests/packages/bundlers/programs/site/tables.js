import { Layout } from "snowmint-wasm";
import "snowmint-wasm/tables";

export function report() {
  const discord = new Layout("discord");
  const times = Array.from({ length: 50 }, (_, day) => new Date(1_700_000_000_000 + day * 86_400_007));
  const ids = times.map((time) => discord.compose(time, { worker: 1, process: 2, sequence: 3 }));
  return { preset: Layout.infer(ids, times).preset, quoted: discord.sql("my id", "duckdb").includes('"my id"') };
}
