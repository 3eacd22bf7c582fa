import { bindMethods } from "./bind-methods.js";
import { decodeColumn, type DecodeManyOptions, type Ids } from "./columns.js";
import { Decoded } from "./decoded.js";
import { SnowmintError } from "./error.js";
import type { FieldValues, Id, LayoutInput, TimeInput } from "./inputs.js";
import { serialisable } from "./json.js";
import { laterOptions, options as asOptions, refuseSurplus } from "./options.js";
import { SPEC, shapeOf, type Shape } from "./shape.js";
import { validator, type StandardValidator } from "./standard-schema.js";
import type { Wire } from "./wire.js";
import { Kept, rustFunctions } from "./rust.js";

/** A database's kind of SQL. */
export type Dialect = "postgresql" | "postgres" | "mysql" | "mariadb" | "sqlite" | "duckdb" | "clickhouse" | "spark";

/** The layout that a table's rows point to, and how well it fits them. */
export interface Inferred {
  /** Unless it is a preset, the bits below time are one field named opaque, so it decodes but can't generate. */
  layout: Layout;
  preset: string | null;
  /** How far the epoch, and so each decoded time, may be from the truth. */
  errorMs: number;
  /** How many rows were read, without those that had a null. */
  rows: number;
  /** How many of those were set aside as old auto-increment keys. */
  oldKeys: number;
  /** The share of the other rows that fit, from 0 to 1. */
  shareFit: number;
  /** What to check before relying on the layout. */
  notes: string[];
}

const inRust = rustFunctions("presets", "decode", "isValid", "unixMs", "planForLayout", "compose", "bounds");
const NO_LABELS = Object.freeze({});

/** @internal A bundler can't drop a method, so `sql` and `infer` get their work from the builds that have everything. */
export const tables: {
  layoutSql?(layout: Layout, column: string, dialect: Dialect, options?: object): string;
  inferLayout?(ids: Ids, times: readonly unknown[]): Inferred;
} = {};

function leftOut(name: string): never {
  throw new SnowmintError("unsupported_runtime", `a page's bundle leaves this method out: import and call ${name}`);
}

/** V8 makes a store fast only where it always sees the same key, so each of the first few fields has a line of its own. */
function fieldsFrom(names: string[], parts: Wire): Record<string, number> {
  const fields: Record<string, number> = {};
  if (names.length > 0) fields[names[0]!] = parts.number(2);
  if (names.length > 1) fields[names[1]!] = parts.number(3);
  if (names.length > 2) fields[names[2]!] = parts.number(4);
  for (let index = 3; index < names.length; index++) fields[names[index]!] = parts.number(2 + index);
  return fields;
}

/** What the bits of a Snowflake ID mean. `String(layout)` is its canonical spec. */
export class Layout {
  readonly #shape: Shape;

  /** Takes a preset's name, or a spec such as "time:41,worker:10,sequence:12;tick=1ms;epoch=2026-01-01". */
  constructor(spec: LayoutInput) {
    // Even a small number is refused as a second argument, since it may be meant as an epoch.
    refuseSurplus(arguments[1] && true);
    this.#shape = shapeOf(spec);
    bindMethods<Layout>(this, ["decode", "isValid", "unixMs", "decodeMany", "compose", "bounds", "sql"]);
  }

  /** The name of every preset, aliases included. */
  static presets(): string[] {
    return inRust.presets().value<string[]>(0);
  }

  /** As `inferLayout`, which is the form that works in a page's bundle. */
  static infer(ids: Ids, times: readonly (TimeInput | null | undefined)[]): Inferred {
    refuseSurplus(arguments[2]);
    return tables.inferLayout?.(ids, times) ?? leftOut("inferLayout");
  }

  /** Reads the time and the fields of an ID. */
  decode(id: Id | { toBigInt(): bigint }): Decoded {
    const { kept, decode, names, labelled } = this.#shape;
    const parts = decode?.(id) ?? inRust.decode(kept.number, id);
    const fields = fieldsFrom(names, parts);
    return new Decoded(
      parts.bigint(0),
      parts.number(1),
      fields,
      labelled.length === 0 ? NO_LABELS : this.#labels(fields),
    );
  }

  /** Whether it is an ID of this layout that a BIGINT column takes as it is: an integer, or digits alone. */
  isValid(id: unknown): boolean {
    return inRust.isValid(this.#shape.kept.number, id).flag(0);
  }

  /** Makes it a Standard Schema, from an ID in any form to a bigint. */
  get "~standard"(): StandardValidator<Id, bigint> {
    return validator((id) => this.decode(id as Id).id);
  }

  #labels(fields: Record<string, number>): Record<string, string> {
    const found: Record<string, string> = {};
    for (const { name, labels } of this.#shape.labelled) {
      const label = labels.get(fields[name]!);
      if (label !== undefined) found[name] = label;
    }
    return found;
  }

  /** The time of an ID in Unix milliseconds. With `allowRounded` it takes any number, and may be a tick off. */
  unixMs(id: Id | { toBigInt(): bigint }, options?: { allowRounded?: boolean }): number {
    return inRust.unixMs(this.#shape.kept.number, id, laterOptions(options)).number(0);
  }

  /** Decodes many IDs into columns: "unixMs" and each field. Every value is exact, and a null is NaN. */
  decodeMany(ids: Ids, options?: DecodeManyOptions): Record<string, Float64Array> {
    return decodeColumn(ids, (given) => new Kept(inRust.planForLayout(this.#shape.kept.number, given)), options);
  }

  /** The ID with this time, floored to the tick, and a value for every other field. Nothing makes it unique. */
  compose(time: TimeInput, fields?: FieldValues): bigint {
    return inRust.compose(this.#shape.kept.number, time, asOptions(fields)).bigint(0);
  }

  /** `[low, high]` such that `low <= id < high` for exactly the IDs with `start <= time < end`. */
  bounds(start: TimeInput, end: TimeInput): [low: bigint, high: bigint] {
    refuseSurplus(arguments[2]);
    return serialisable(inRust.bounds(this.#shape.kept.number, start, end).value<[bigint, bigint]>(0));
  }

  /** As `layoutSql`, which is the form that works in a page's bundle. */
  sql(column: string, dialect: Dialect, options?: { part?: string | undefined }): string {
    return tables.layoutSql?.(this, column, dialect, options) ?? leftOut("layoutSql");
  }

  /** The start of the last tick that a generator can use, or null if a Date can't hold it. */
  get expiresAt(): Date | null {
    return this.#shape.expiresAt && new Date(this.#shape.expiresAt);
  }

  /** The most IDs a second for one set of field values, or null if the layout has no sequence. */
  get idsPerSecond(): number | null {
    return this.#shape.idsPerSecond;
  }

  /** The width of each field, from high bits to low. */
  get fieldBits(): Record<string, number> {
    return Object.fromEntries(this.#shape.fields.map(({ name, bits }) => [name, bits]));
  }

  /** How many bits lie below each field. */
  get fieldShifts(): Record<string, number> {
    return Object.fromEntries(this.#shape.fields.map(({ name, shift }) => [name, shift]));
  }

  /** The time at which the time field is 0. */
  get epoch(): Date {
    return new Date(this.#shape.epoch);
  }

  /** The microseconds in one step of the time field. */
  get tickUs(): number {
    return this.#shape.tickUs;
  }

  /** @internal */
  get [SPEC](): string {
    return this.#shape.spec;
  }

  /** The canonical spec. */
  toString(): string {
    return this.#shape.spec;
  }

  /** The canonical spec. */
  toJSON(): string {
    return this.#shape.spec;
  }
}
