/**
 * Every function that JavaScript calls in Rust by name. Each group here has its other side in `src/subjects/`.
 *
 * A user's argument is `unknown` here, since Rust is what checks it. A `spec` is a layout's canonical text, and a rest
 * parameter is an object's names and values in turn, as `flatten` gives them. A function that returns `never` only
 * words an error.
 */

import type { Reading } from "./identify.js";
import type { Inferred } from "./layout.js";
import type { DecodedObjectId } from "./object-id.js";
import type { DecodedTypeId, DecodedUlid } from "./text-ids.js";
import type { Repair, TimeFits } from "./timestamps.js";
import type { DecodedUuid } from "./uuid.js";

/** A result whose keys are spelt as in Python, for `respelt` to turn into a `T`. */
export type SnakeCased<T> = { readonly __respelt?: T };

export interface LayoutDescription {
  spec: string;
  fields: { name: string; bits: number; shift: number; labels: [number, string][] }[];
  epoch: Date;
  tickUs: number;
  expiresAt: Date | null;
  idsPerSecond: number | null;
}

export interface ColumnPlan {
  /** Each column's name, and the index of its field. */
  columns: [string, number][];
  errors: string;
  /** Whether a number that has lost digits is read. */
  rounded: boolean;
}

export type CodecSettings = [prefix: unknown, kind: unknown, isKeyed: boolean, ...keys: unknown[]];

export interface Calls {
  // layouts.rs
  presets(): string[];
  layout(spec: unknown): LayoutDescription;
  checkedId(spec: string, id: unknown): bigint;
  unixMs(spec: string, id: unknown, ...options: unknown[]): number;
  compose(spec: string, time: unknown, ...fields: unknown[]): bigint;
  bounds(spec: string, start: unknown, end: unknown): [low: bigint, high: bigint];
  formatId(id: unknown, encoding: unknown): string;
  parseId(text: unknown, encoding: unknown): bigint;

  // tables.rs
  sql(spec: string, column: unknown, dialect: unknown, ...options: unknown[]): string;
  inferRows(firstIndex: number, ...idsAndTimesInTurn: unknown[]): void;
  inferred(): SnakeCased<Omit<Inferred, "layout"> & { layout: string }>;
  notTwoColumns(): never;

  // dates.rs
  beyondDate(unixMs: number): never;

  // generators.rs
  generatorBits(spec: string, ...fields: unknown[]): bigint;
  changedBits(spec: string, bits: bigint, leasedField: string | undefined, ...fields: unknown[]): bigint;
  batchSize(count: unknown, isPacked?: boolean): number;

  // columns.rs
  plan(spec: string, nameCount: number, ...namesThenOptions: unknown[]): ColumnPlan;
  checkedRow(spec: string, errors: string, rounded: boolean, row: number, id: unknown): bigint | null;
  checkRounding(...firstIds: unknown[]): null;
  notAColumn(ids: unknown): never;
  outOfMemory(): never;

  // format_columns.rs
  formatPlan(kind: unknown, nameCount: number, ...namesThenOptions: unknown[]): { columns: string[]; errors: string };
  formatTimes(kind: unknown, errors: string, firstRow: number, ...ids: unknown[]): (number | null)[];
  notAnArray(ids: unknown): never;

  // uuids.rs
  uuid1(...options: unknown[]): string;
  uuid2(domain: unknown, localId: unknown, ...options: unknown[]): string;
  uuid4(): string;
  uuid6(...options: unknown[]): string;
  uuid7(...options: unknown[]): string;
  uuid3(namespace: unknown, name: unknown): string;
  uuid5(namespace: unknown, name: unknown): string;
  /** A long name is hashed by one of these two, then `namePiece` for each piece, then `nameEnd`. */
  uuid3Start(namespace: unknown, piece: ""): null;
  uuid5Start(namespace: unknown, piece: ""): null;
  namePiece(piece: string | Uint8Array): null;
  nameEnd(piece: ""): string;
  uuid8(data: unknown): string;
  uuid7Bounds(start: unknown, end: unknown): [low: string, high: string];
  decodeUuid(value: unknown): SnakeCased<DecodedUuid>;

  // object_ids.rs
  objectId(...options: unknown[]): string;
  objectIdBounds(start: unknown, end: unknown): [low: string, high: string];
  decodeObjectId(value: unknown, ...options: unknown[]): SnakeCased<DecodedObjectId>;

  // text_ids.rs
  ulid(...options: unknown[]): string;
  decodeUlid(value: unknown): SnakeCased<DecodedUlid>;
  ulidBounds(start: unknown, end: unknown): [low: string, high: string];
  typeid(prefix: unknown): string;
  decodeTypeid(text: unknown): SnakeCased<DecodedTypeId>;
  nanoid(...options: unknown[]): string;

  // codecs.rs
  codecKind(...settings: CodecSettings): "int" | "uuid";
  encodePublicId(id: unknown, ...settings: CodecSettings): string;
  decodePublicId(text: unknown, ...settings: CodecSettings): bigint | string;

  // timestamps.rs
  toUnixMs(count: unknown, unit: unknown): number;
  repairTimestamp(stored: unknown): Repair;
  timeFits(time: unknown): SnakeCased<TimeFits>;

  // identify.rs
  identify(text: unknown, now: Date): SnakeCased<Reading>[];
}
