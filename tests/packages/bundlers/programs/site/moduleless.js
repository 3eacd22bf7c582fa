import { afterRestore, jsonReplacer } from "snowmint-wasm";

export function report() {
  afterRestore();
  return JSON.stringify(1n, jsonReplacer);
}
