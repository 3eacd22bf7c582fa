import { FIELDS, UNIX_MS, call, engine, flatten, type Reader } from "./engine.js";
import { coded } from "./error.js";
import type { Id } from "./layout.js";
import { MAX_ENTRIES } from "./limits.js";

/** IDs to decode together. A null, undefined or NaN among them gives NaN in every column. */
export type Ids = readonly (Id | null | undefined)[] | BigInt64Array | BigUint64Array;

/** What `decodeMany` gives. */
export interface DecodeManyOptions {
  /** Which columns to make, of "unixMs" and the fields. Default: all. */
  columns?: readonly string[] | undefined;
  /** With "null", a bad ID gives NaN rather than an error. A number that has lost digits is refused either way. */
  errors?: "raise" | "null" | undefined;
}

function asList(this: Float64Array): number[] {
  return Array.from(this);
}

function newColumn(rows: number): Float64Array {
  try {
    return new Float64Array(rows);
  } catch {
    return call("outOfMemory");
  }
}

/** @internal */
export function decodeMany(
  spec: string,
  read: Reader,
  ids: Ids,
  options?: DecodeManyOptions,
): Record<string, Float64Array> {
  const isWords = /^\[object Big(Int|Uint)64Array]$/.test(Object.prototype.toString.call(ids));
  if (!isWords && !Array.isArray(ids)) call("notAColumn", ids);
  const columns = options?.columns ?? [];
  const names: unknown[] = Array.isArray(columns) ? columns.slice(0, MAX_ENTRIES + 1) : [columns];
  const plan = call("plan", spec, names.length, ...names, ...flatten(options));
  const outputs = plan.columns.map(() => newColumn(ids.length));

  if (isWords && engine.decodeWords) {
    const { decodeWords } = engine;
    const wanted = plan.columns.map(([name]) => name);
    coded(() => decodeWords(spec, wanted, plan.errors, ids as BigInt64Array | BigUint64Array, outputs));
  } else {
    const places = plan.columns.map(([name, index]) => (name === "unixMs" ? UNIX_MS : FIELDS + index));
    for (let row = 0; row < ids.length; row++) {
      const id = ids[row];
      let { numbers } = read(Number.isSafeInteger(id) ? BigInt(id!) : id);
      if (Number.isNaN(numbers[UNIX_MS]) && id !== null && id !== undefined) {
        ({ numbers } = read(call("checkedRow", spec, plan.errors, row, id)));
      }
      const isNull = Number.isNaN(numbers[UNIX_MS]);
      for (let column = 0; column < places.length; column++) {
        outputs[column]![row] = isNull ? NaN : numbers[places[column]!]!;
      }
    }
  }
  const serialisable = outputs.map((output) => Object.defineProperty(output, "toJSON", { value: asList }));
  return Object.fromEntries(plan.columns.map(([name], column) => [name, serialisable[column]!]));
}
