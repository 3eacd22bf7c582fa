import type { Id } from "./inputs.js";
import { respelt } from "./spelling.js";
import { sorted } from "./values.js";
import type { Unit } from "./timestamps.js";
import { rust } from "./rust.js";

/** One thing that a pasted text could be. */
export interface Reading {
  kind:
    | "snowflake"
    | "objectid"
    | "uuid"
    | "ulid"
    | "timestamp"
    | "typeid"
    | "ksuid"
    | "xid"
    | "linkedin"
    | "filetime"
    | "webkit"
    | "dotnet"
    | "overflowed";
  /** For a Snowflake ID, the preset that reads it this way. */
  layout: string | null;
  /** For a Unix timestamp, its unit. */
  unit: Unit | null;
  /** The ID without its wrapping; a Snowflake ID in decimal. */
  id: string;
  unixMs: number | null;
  time: Date | null;
  fields: Record<string, number>;
  /** Only the text's own form or a link's host makes a reading certain. */
  confidence: "certain" | "likely" | "possible";
  /** A sentence or two for a person. */
  note: string;
}

const readings = rust("identify");

/** @internal Replaces half of an emoji, which is what cutting a message may leave at its end. */
export function pasted(text: unknown): unknown {
  const value = sorted(text);
  return typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value;
}

/** What a pasted ID, timestamp or link could be, best reading first. The list is empty if nothing fits. */
export function identify(text: Id): Reading[] {
  return readings(pasted(text), new Date())
    .value<object[]>(0)
    .map((reading) => respelt(reading));
}
