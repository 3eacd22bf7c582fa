import { bindMethods } from "./binding.js";
import { cached } from "./cache.js";
import type { LayoutDescription } from "./calls.js";
import { decodeMany, type DecodeManyOptions, type Ids } from "./columns.js";
import { Decoded } from "./decoded.js";
import { FIELDS, UNIX_MS, call, engine, flatten, isLeftOut, refuseSurplus, succeeds } from "./engine.js";
import type { Composer, Engine, Reader } from "./engine.js";
import { serialisable } from "./json.js";
import { validator, type StandardValidator } from "./standard-schema.js";

/** An ID as a bigint or as decimal text. A number is taken only up to 2^53 - 1, above which it has lost digits. */
export type Id = bigint | string | number;
/** A Date, RFC 3339 text with an offset, a bare date (UTC), or a number with its unit such as "1499074940s". */
export type TimeInput = Date | string;
/** Values by field name: integers, digits or labels. */
export type FieldValues = Readonly<Record<string, number | bigint | string>>;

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

/** What is worked out once for each spec. */
interface Shape extends LayoutDescription {
  read: Reader;
  /** Made at first use, if the engine has one. */
  composer?: Composer | undefined;
  /** Every field but time, with its place in the scratch. */
  values: { name: string; place: number }[];
  labelled: { name: string; labels: Map<number, string> }[];
}

const shapes = new Map<string, Shape>();
const NO_LABELS = Object.freeze({});

function shapeOf(spec: unknown): Shape {
  const description = call("layout", spec);
  const fields = description.fields.map(({ name, labels }, index) => ({
    // V8 stores fast only by its one shared copy of a string, which is the copy that it gives back as a key.
    name: Object.keys({ [name]: 0 })[0]!,
    place: FIELDS + index,
    labels: new Map(labels),
  }));
  return {
    ...description,
    read: engine.reader(description.spec),
    values: fields.filter(({ name }) => name !== "time"),
    labelled: fields.filter(({ labels }) => labels.size > 0),
  };
}

/** V8 makes a store fast only where it always sees the same key, so each of the first few fields has a line of its own. */
function fieldsFrom({ values }: Shape, numbers: Float64Array): Record<string, number> {
  const fields: Record<string, number> = {};
  const count = values.length;
  if (count > 0) fields[values[0]!.name] = numbers[values[0]!.place]!;
  if (count > 1) fields[values[1]!.name] = numbers[values[1]!.place]!;
  if (count > 2) fields[values[2]!.name] = numbers[values[2]!.place]!;
  for (let index = 3; index < count; index++) fields[values[index]!.name] = numbers[values[index]!.place]!;
  return fields;
}

function composerOf(shape: Shape): Composer | undefined {
  return (shape.composer ??= engine.composer?.(
    shape.spec,
    shape.values.map(({ name }) => name),
  ));
}

/** Only a bundled snowmint-wasm can be without them. */
function tables(): NonNullable<Engine["tables"]> {
  if (engine.tables) return engine.tables;
  throw new Error('first import "snowmint-wasm/tables"');
}

/** What the bits of a Snowflake ID mean. `String(layout)` is its canonical spec. */
export class Layout {
  readonly #shape: Shape;

  /** Takes a preset's name, or a spec such as "time:41,worker:10,sequence:12;tick=1ms;epoch=2026-01-01". */
  constructor(spec: string | Layout) {
    // No library passes an index to a constructor, so a number here may be meant for an epoch.
    refuseSurplus(arguments[1] && true);
    if (spec instanceof Layout) this.#shape = spec.#shape;
    else this.#shape = typeof spec === "string" ? cached(shapes, spec, () => shapeOf(spec)) : shapeOf(spec);
    bindMethods<Layout>(this, ["decode", "isValid", "unixMs", "decodeMany", "compose", "bounds", "sql"]);
  }

  /** The name of every preset, aliases included. */
  static presets(): string[] {
    return call("presets");
  }

  /** Works out the layout of IDs from the times at which their rows were made. A row with a null is skipped. */
  static infer(ids: Ids, times: readonly (TimeInput | null | undefined)[]): Inferred {
    refuseSurplus(arguments[2]);
    const found = tables().infer(ids, times);
    return { ...found, layout: new Layout(found.layout) };
  }

  /** Reads the time and the fields of an ID. */
  decode(id: Id | { toBigInt(): bigint }): Decoded {
    const shape = this.#shape;
    const { ids, numbers } = shape.read(id);
    const unixMs = numbers[UNIX_MS]!;
    if (Number.isNaN(unixMs)) return this.decode(call("checkedId", shape.spec, id));
    const fields = fieldsFrom(shape, numbers);
    return new Decoded(ids[0]!, unixMs, fields, shape.labelled.length === 0 ? NO_LABELS : this.#labels(fields));
  }

  /** Whether `decode` would succeed. It never throws. */
  isValid(id: unknown): boolean {
    return succeeds(() => this.unixMs(id as Id));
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
    if (!isLeftOut(options)) return call("unixMs", this.#shape.spec, id, ...flatten(options));
    const unixMs = this.#shape.read(id).numbers[UNIX_MS]!;
    return Number.isNaN(unixMs) ? call("unixMs", this.#shape.spec, id) : unixMs;
  }

  /** Decodes many IDs into columns: "unixMs" and each field. Every value is exact, and a null is NaN. */
  decodeMany(ids: Ids, options?: DecodeManyOptions): Record<string, Float64Array> {
    return decodeMany(this.#shape.spec, this.#shape.read, ids, options);
  }

  /** The ID with this time, floored to the tick, and a value for every other field. Nothing makes it unique. */
  compose(time: TimeInput, fields?: FieldValues): bigint {
    const shape = this.#shape;
    return composerOf(shape)?.compose(time, fields) ?? call("compose", shape.spec, time, ...flatten(fields));
  }

  /** `[low, high]` such that `low <= id < high` for exactly the IDs with `start <= time < end`. */
  bounds(start: TimeInput, end: TimeInput): [low: bigint, high: bigint] {
    refuseSurplus(arguments[2]);
    const shape = this.#shape;
    return serialisable(composerOf(shape)?.bounds(start, end) ?? call("bounds", shape.spec, start, end));
  }

  /**
   * A SQL expression for the time of the IDs in an integer column, whose name is quoted. `part` picks a field instead.
   * With the part "floor" the column holds times, and the expression gives the low end of `bounds` for each.
   */
  sql(column: string, dialect: Dialect, options?: { part?: string | undefined }): string {
    return tables().sql(this.#shape.spec, column, dialect, options);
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

  /** The canonical spec. */
  toString(): string {
    return this.#shape.spec;
  }

  /** The canonical spec. */
  toJSON(): string {
    return this.#shape.spec;
  }
}
