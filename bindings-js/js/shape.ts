/** What is worked out once for each layout, however many `Layout` objects it has. */

import { cached } from "./cache.js";
import { Kept, rust } from "./rust.js";
import type { Wire } from "./wire.js";

interface Description {
  spec: string;
  fields: { name: string; bits: number; shift: number; labels: [value: number, label: string][] }[];
  epoch: Date;
  tickUs: number;
  expiresAt: Date | null;
  idsPerSecond: number | null;
}

export interface Shape extends Description {
  /** The layout in Rust. */
  kept: Kept;
  decode: ((id: unknown) => Wire | undefined) | undefined;
  /** Those of every field but time. */
  names: string[];
  labelled: { name: string; labels: Map<number, string> }[];
}

/** Node sets this. Its function does what `decode` does in Rust for any valid ID, and gives nothing for another value. */
export const direct: { decoderOf?: (layout: Kept) => Shape["decode"] } = {};

const newLayout = rust("newLayout");
const shapes = new Map<unknown, Shape>();

/** The key of a `Layout`'s spec in every copy of either package, so it must never change. */
export const SPEC = Symbol.for("snowmint.Layout");

/** The spec of a `Layout`. Any other value is left for Rust to read. */
export function specOf(layout: unknown): unknown {
  return (layout as { [SPEC]?: string } | undefined)?.[SPEC] ?? layout;
}

/** Takes a preset's name, a spec or a `Layout`. */
export function shapeOf(layout: unknown): Shape {
  const spec = specOf(layout);
  return cached(shapes, spec, () => {
    const kept = new Kept(newLayout(spec)).collected();
    const description = kept.wire.value<Description>(1);
    const fields = description.fields.map(({ name, labels }) => ({ name, labels: new Map(labels) }));
    // `Object.keys` interns the names, which makes the stores in `fieldsFrom` faster.
    const names = Object.keys(Object.fromEntries(fields.map(({ name }) => [name, 0])));
    const labelled = fields.filter(({ labels }) => labels.size > 0);
    return {
      ...description,
      kept,
      decode: direct.decoderOf?.(kept),
      names: names.filter((name) => name !== "time"),
      labelled,
    };
  });
}
