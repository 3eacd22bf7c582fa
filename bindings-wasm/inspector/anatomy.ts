/** What the library makes of a pasted text, with each reading's title and the places of its fields. */

import { pasted } from "../../bindings-js/js/identify.js";
import { rust } from "../../bindings-js/js/rust.js";
import { respelt } from "../../bindings-js/js/spelling.js";
import { Layout, type Reading } from "../js/index.js";

/** The name and width of each field, from high bits to low. */
export type Widths = [name: string, bits: number][];

export interface Anatomy {
  id: bigint;
  widths: Widths;
  /** The fields that read best in hex. */
  opaque: string[];
  labels: Readonly<Record<string, string>>;
}

type Bits = [bytes: number[], widths: Widths] | null;

export interface Inspected extends Reading {
  title: string;
  bits: Bits;
}

const OPAQUE = ["random", "hash", "custom", "node", "data"];
const inspectInRust = rust("inspect");

/** As `identify`. */
export function inspect(text: string): Inspected[] {
  const readings = inspectInRust(pasted(text), new Date()).value<[reading: object, title: string, bits: Bits][]>(0);
  return readings.map(([reading, title, bits]) => ({ ...respelt<Reading>(reading), title, bits }));
}

export function snowflakeAnatomy(layout: Layout, id: string): Anatomy {
  const decoded = layout.decode(id);
  return { id: decoded.id, widths: Object.entries(layout.fieldBits), opaque: [], labels: decoded.labels };
}

/** Nothing for a time, for an ID of no known layout, or for a tweet from before they were Snowflakes. */
export function anatomyOf({ layout, id, unixMs, bits }: Inspected): Anatomy | undefined {
  if (!bits) return layout === null || unixMs === null ? undefined : snowflakeAnatomy(new Layout(layout), id);
  const [bytes, widths] = bits;
  return { id: bytes.reduce((high, byte) => (high << 8n) | BigInt(byte), 0n), widths, opaque: OPAQUE, labels: {} };
}
