import * as snowmint from "snowmint-wasm";
import "snowmint-wasm/tables";
import { runCases } from "./runner.mjs";

export async function report() {
  const cases = await fetch("/cases.json");
  return JSON.parse(await runCases(snowmint, await cases.text()));
}
