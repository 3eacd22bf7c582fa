import { call } from "./engine.js";
import type { Id } from "./layout.js";

/** A way to write an ID. All but decimal have a fixed width, and sort as the numbers do. */
export type Encoding = "decimal" | "hex" | "crockford32" | "base62" | "base32-sortable";

/** Writes an ID in an encoding. */
export function formatId(id: Id, encoding: Encoding): string {
  return call("formatId", id, encoding);
}

/** Reads an ID that is written in an encoding, by default decimal. */
export function parseId(text: string, encoding?: Encoding): bigint {
  return call("parseId", text, encoding);
}
