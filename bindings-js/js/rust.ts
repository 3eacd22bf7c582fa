/** Finds Rust's functions by name, and frees the objects that Rust keeps for JavaScript. */

import type { Wire } from "./wire.js";

/** The numbers of the dispatcher's own functions. */
const FIND = 0;
const FREE = 1;

/** Each gives the wire of the addon, or of a wasm module that the app has. It starts that at its first call, and may throw. */
export const connections: (() => Wire)[] = [];

/** A function in Rust. It gives the wire that holds its results until the next call. */
export type Call = (a?: unknown, b?: unknown, c?: unknown, d?: unknown) => Wire;

/**
 * The function with this name in `src/subjects/`, or in the binding's own subjects. It is looked for at its first call, and
 * the first module that has it is used.
 */
export function rust(name: string, among = connections): Call {
  let wire: Wire | undefined;
  let number = 0;
  const find = (): Wire => {
    const found = among.find((connect) => connect().call(FIND, name).has(0))!();
    number = found.number(0);
    return found;
  };
  return (a, b, c, d) => (wire ??= find()).call(number, a, b, c, d);
}

/** Several of those, by name. */
export function rustFunctions<Name extends string>(...names: Name[]): Readonly<Record<Name, Call>> {
  // V8 keeps an object that was built key by key as a hash table, unless it is defined in one go.
  const members = Object.fromEntries(names.map((name) => [name, { value: rust(name) }]));
  return Object.create(Object.prototype, members);
}

const collector =
  globalThis.FinalizationRegistry &&
  new FinalizationRegistry<[Wire, number]>(([wire, number]) => wire.call(FREE, number));

/** An object that Rust keeps until it is freed. Functions on the same wire take it by its number. */
export class Kept {
  readonly number: number;
  /** It is private so that logging an object that holds this can't show another call's text. */
  readonly #wire: Wire;

  /** Takes the first result of the call that has just run on `wire`. */
  constructor(wire: Wire) {
    this.#wire = wire;
    this.number = wire.number(0) | 0;
  }

  get wire(): Wire {
    return this.#wire;
  }

  free(): void {
    this.wire.call(FREE, this.number);
  }

  /** Leaves the freeing to the garbage collector, which does it only when the event loop turns. */
  collected(): this {
    collector?.register(this, [this.wire, this.number]);
    return this;
  }
}
