import type { Id } from "./inputs.js";
import { rustFunctions } from "./rust.js";

/** A way to write an ID. All but decimal have a fixed width, and sort as the numbers do. */
export type Encoding = "decimal" | "hex" | "crockford32" | "base62" | "base32-sortable";

const inRust = rustFunctions("formatId", "parseId");

/** Writes an ID in an encoding. */
export function formatId(id: Id, encoding: Encoding): string {
  return inRust.formatId(id, encoding).text;
}

/** Reads decimal text, as a callback of `map`. */
export function parseId(text: string, index: number, texts: readonly string[]): bigint;
/** Reads an ID that is written in an encoding, by default decimal. */
export function parseId(text: string, encoding?: Encoding): bigint;
export function parseId(text: string, encoding?: Encoding | number, texts?: readonly string[]): bigint {
  // A number alone is refused, since it may be meant as a radix.
  return inRust.parseId(text, typeof encoding === "number" && texts ? undefined : encoding).bigint(0);
}
