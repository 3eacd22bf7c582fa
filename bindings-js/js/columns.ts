import { cached } from "./cache.js";
import type { Id } from "./inputs.js";
import { options as asOptions } from "./options.js";
import { Kept, rust, type Call } from "./rust.js";
import type { Wire } from "./wire.js";

/** IDs to decode together. A null, undefined or NaN among them gives NaN in every column. A Float64Array needs `allowRounded`. */
export type Ids = readonly (Id | null | undefined)[] | BigInt64Array | BigUint64Array | Float64Array;

/** What `decodeMany` gives. */
export interface DecodeManyOptions {
  /** Which columns to make, of "unixMs" and a layout's fields. Default: all. */
  columns?: readonly string[] | undefined;
  /** With "null", a bad ID gives NaN rather than an error. A number that has lost digits still needs `allowRounded`. */
  errors?: "raise" | "null" | undefined;
  /** Takes numbers that have lost digits, unless `columns` names a field. The default column is then "unixMs" alone. */
  allowRounded?: boolean | undefined;
  /** Reads a negative number as an ID that overflowed a signed 64-bit column. */
  signed?: boolean | undefined;
}

const notAColumn = rust("notAColumn");
const outOfMemory = rust("outOfMemory");
/** Two wasm modules have the functions that take a plan, and a plan is known only to its own. */
const callsByWire = new Map<Wire, [decodeRow: Call, checkColumn: Call]>();

function asList(this: Float64Array): number[] {
  return Array.from(this);
}

function newColumn(rows: number): Float64Array {
  try {
    return Object.defineProperty(new Float64Array(rows), "toJSON", { value: asList });
  } catch {
    return outOfMemory().value<never>(0);
  }
}

/** @internal Decodes `ids` by the plan that `makePlan` gives for the options. */
export function decodeColumn(
  ids: ArrayLike<unknown>,
  makePlan: (options: unknown) => Kept,
  options: DecodeManyOptions | undefined,
): Record<string, Float64Array> {
  const type = Object.prototype.toString.call(ids);
  const isFloats = options?.allowRounded && type === "[object Float64Array]";
  if (!isFloats && !/^\[object Big(Int|Uint)64Array]$/.test(type) && !Array.isArray(ids)) notAColumn(ids);
  const plan = makePlan(asOptions(options));
  const { wire } = plan;
  const [isInteger, names] = [wire.flag(1), wire.value<string[]>(2)];
  try {
    if (!isInteger && !Array.isArray(ids)) notAColumn(ids);
    const [decodeRow, checkColumn] = cached(callsByWire, wire, (): [Call, Call] => [
      rust("decodeRow", [() => wire]),
      rust("checkColumn", [() => wire]),
    ]);
    const columns = names.map(() => newColumn(ids.length));
    for (let row = 0; row < ids.length; row++) {
      const cells = decodeRow(plan.number, row, ids[row]);
      for (let index = 0; index < columns.length; index++)
        columns[index]![row] = cells.has(0) ? cells.number(index) : NaN;
    }
    checkColumn(plan.number);
    return Object.fromEntries(names.map((name, index) => [name, columns[index]!]));
  } finally {
    plan.free();
  }
}
