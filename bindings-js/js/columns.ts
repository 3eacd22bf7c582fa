import { FIELDS, UNIX_MS, call, engine, flatten, type Reader } from "./engine.js";
import { coded } from "./error.js";
import type { Id } from "./layout.js";
import { MAX_ENTRIES } from "./limits.js";

/** IDs to decode together. A null, undefined or NaN among them gives NaN in every column. A Float64Array needs `allowRounded`. */
export type Ids = readonly (Id | null | undefined)[] | BigInt64Array | BigUint64Array | Float64Array;

/** What `decodeMany` gives. */
export interface DecodeManyOptions {
  /** Which columns to make, of "unixMs" and the fields. Default: all. */
  columns?: readonly string[] | undefined;
  /** With "null", a bad ID gives NaN rather than an error. A number that has lost digits still needs `allowRounded`. */
  errors?: "raise" | "null" | undefined;
  /** Takes numbers that have lost digits, unless `columns` names a field. The default column is then "unixMs" alone. */
  allowRounded?: boolean | undefined;
}

function asList(this: Float64Array): number[] {
  return Array.from(this);
}

/** @internal */
export function newColumn(rows: number): Float64Array {
  try {
    return Object.defineProperty(new Float64Array(rows), "toJSON", { value: asList });
  } catch {
    return call("outOfMemory");
  }
}

/** @internal The options as Rust takes them for a plan: a count, that many column names, and then the rest. */
export function planOptions(options: unknown): [nameCount: number, ...unknown[]] {
  const flat = flatten(options);
  const columns = flat.find((_, index) => index % 2 === 1 && flat[index - 1] === "columns") ?? [];
  const names = Array.isArray(columns) ? columns.slice(0, MAX_ENTRIES + 1) : [columns];
  return [names.length, ...names, ...flat];
}

/** The rows that `Head` in Rust would keep. Passing it the others would take too long. */
function headOf(ids: Ids): unknown[] {
  const head = [];
  for (let row = 0; row < ids.length && head.length < 128; row++) {
    const id = ids[row];
    if (typeof id === "string" ? id.length > 15 : typeof id === "bigint" && id >= 1e15) head.push(id);
  }
  return head;
}

/** @internal */
export function decodeMany(
  spec: string,
  read: Reader,
  ids: Ids,
  options?: DecodeManyOptions,
): Record<string, Float64Array> {
  const tag = Object.prototype.toString.call(ids);
  const isWords = /^\[object Big(Int|Uint)64Array]$/.test(tag);
  const isFloats = options?.allowRounded && tag === "[object Float64Array]";
  if (!isWords && !isFloats && !Array.isArray(ids)) call("notAColumn", ids);
  const plan = call("plan", spec, ...planOptions(options));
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
        ({ numbers } = read(call("checkedRow", spec, plan.errors, plan.rounded, row, id)));
      }
      const isNull = Number.isNaN(numbers[UNIX_MS]);
      for (let column = 0; column < places.length; column++) {
        outputs[column]![row] = isNull ? NaN : numbers[places[column]!]!;
      }
    }
  }
  if (!options?.allowRounded) call("checkRounding", ...headOf(ids));
  return Object.fromEntries(plan.columns.map(([name], column) => [name, outputs[column]!]));
}
