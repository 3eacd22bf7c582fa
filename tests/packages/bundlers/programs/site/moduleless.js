import { afterRestore, jsonReplacer } from "snowmint";

export function report() {
  afterRestore();
  return JSON.stringify(1n, jsonReplacer);
}
