/** Sorts a call's arguments, and hands them to `src/arguments.rs`. */

import { bounded } from "../../bindings-js/js/limits.js";

/** The exports of a module that take arguments. */
export interface Receiver {
  begin(): void;
  nothing(): void;
  flag(flag: boolean): void;
  integer(integer: bigint): void;
  float(number: number, shown: string): void;
  text(text: string): void;
  bytes(bytes: Uint8Array): void;
  date(ms: number): void;
  other(shown: string): void;
}

type Tame = string | number | bigint | boolean | null | undefined | Date | Uint8Array | [shown: string];

/** Swaps an object for a fresh Date or Uint8Array, or for its description in an array, and a long value for a short one. */
function tame(given: unknown): Tame {
  const value = bounded(given);
  if (Object(value) !== value && typeof value !== "symbol") return value as Tame;
  try {
    // Unlike `instanceof`, this knows a Date from another frame.
    const tag = Object.prototype.toString.call(value);
    if (tag === "[object Date]") return new Date((value as Date).getTime());
    if (tag === "[object Uint8Array]") return new Uint8Array(value as Uint8Array);
    if (tag === "[object Error]") return [`${bounded((value as Error).message)}`];
  } catch {
    // It is refused like any other object.
  }
  return [`a value of type ${typeof value}`];
}

/** Gives a module the arguments of the call that comes next. */
export function pass(module: Receiver, given: unknown[]): void {
  // Taming may run a user's getter, which may make a call of its own, so it is all done first.
  const values = given.map(tame);
  module.begin();
  for (const value of values) {
    if (typeof value === "string") module.text(value);
    else if (typeof value === "bigint" || Number.isSafeInteger(value)) module.integer(BigInt(value as number));
    else if (typeof value === "number") module.float(value, String(value));
    else if (typeof value === "boolean") module.flag(value);
    else if (!value) module.nothing();
    else if (Array.isArray(value)) module.other(value[0]);
    else if (value instanceof Uint8Array) module.bytes(value);
    else module.date(value.getTime());
  }
}
