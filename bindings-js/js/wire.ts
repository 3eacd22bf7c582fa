/** The one path from JavaScript to Rust: memory that both can read, laid out as in `src/wire.rs`. */

import { SnowmintError, type ErrorCode } from "./error.js";
import { following } from "./following.js";
import { respell } from "./spelling.js";
import { TOO_LONG, Tag, Tagged, other, sorted, type Sorted } from "./values.js";

/** A cell is four 32-bit integers, which are its tag, start, length and padding, and then one 64-bit word. */
const CELL_SIZE = 24;
const REQUEST_CELLS = 4_096;
const BYTES_SIZE = 2 ** 20;
const FIRST_RESULT_AT = REQUEST_CELLS * CELL_SIZE + BYTES_SIZE;
export const WIRE_SIZE = FIRST_RESULT_AT + 65_536 * CELL_SIZE;

/** The numbers of the dispatcher's own functions. */
const FIND = 0;
const FREE = 1;

/** An object that Rust keeps until it is freed. It can be an argument only on its own wire. */
export class Kept extends Tagged {
  constructor(
    readonly wire: Wire,
    number: number,
  ) {
    super(Tag.Kept, number);
  }

  free(): void {
    this.wire.call(FREE, [this]);
  }

  /** Leaves the freeing to the garbage collector, which does it only when the event loop turns. */
  collected(): this {
    collector?.register(this, new Kept(this.wire, this.content as number));
    return this;
  }
}

const collector = globalThis.FinalizationRegistry && new FinalizationRegistry<Kept>((twin) => twin.free());

/** One connection: to the addon, or to one wasm module. */
export class Wire {
  readonly #run: () => string | undefined;
  readonly #locate: () => [memory: ArrayBuffer, address: number];
  #view!: DataView;
  #bytes!: Uint8Array;
  /** The first cell and the first byte that the request has not used. */
  #freeCell = 0;
  #freeByte = 0;
  /** The text of the results, and where the next result and its text are. */
  #text = "";
  #resultAt = 0;
  #textAt = 0;

  /**
   * @param run Has Rust run the request, and gives the text of the results.
   * @param locate Says where the memory is.
   */
  constructor(run: () => string | undefined, locate: () => [memory: ArrayBuffer, address: number]) {
    this.#run = run;
    this.#locate = locate;
    this.#look();
  }

  #look(): void {
    const [memory, address] = this.#locate();
    this.#view = new DataView(memory, address, WIRE_SIZE);
    this.#bytes = new Uint8Array(memory, address + REQUEST_CELLS * CELL_SIZE, BYTES_SIZE);
  }

  /** The number of the function with this name, if it is here. */
  find(name: string): number | null {
    return this.call(FIND, [name]) as number | null;
  }

  /** Runs a function, and gives its first result. It overwrites `args`. */
  call(number: number, args: unknown[]): unknown {
    // A user's getter or clock may make a call of its own, so all of those run before anything is written.
    for (let index = 0; index < args.length; index++) args[index] = sorted(args[index]);
    const followedMs = following.depth ? Date.now() : 0;
    // When wasm's memory grows, the views of it go empty.
    if (this.#bytes.length === 0) this.#look();
    this.#write(0, number, following.depth ? 1 : 0, args.length);
    this.#view.setFloat64(16, followedMs, true);
    this.#freeCell = args.length + 1;
    this.#freeByte = 0;
    for (let index = 0; index < args.length; index++) this.#put((index + 1) * CELL_SIZE, args[index] as Sorted);

    this.#text = this.#run() ?? "";
    if (this.#bytes.length === 0) this.#look();
    this.#resultAt = FIRST_RESULT_AT;
    this.#textAt = 0;
    if (this.#view.getUint32(FIRST_RESULT_AT, true) === Tag.Error) throw this.take();
    return this.take();
  }

  #write(at: number, tag: Tag, start: number, length: number): void {
    const view = this.#view;
    view.setUint32(at, tag, true);
    view.setUint32(at + 4, start, true);
    view.setUint32(at + 8, length, true);
  }

  #put(at: number, value: Sorted): void {
    if (typeof value === "string") return this.#putText(at, Tag.Text, value);
    if (value === undefined || value === null) return this.#write(at, Tag.Nothing, 0, 0);
    if (typeof value === "object") return this.#putTagged(at, value);
    if (typeof value === "boolean") return this.#write(at, Tag.Flag, 0, Number(value));
    if (typeof value === "bigint") {
      this.#view.setBigUint64(at + 16, value, true);
      return this.#write(at, Tag.Bigint, 0, 0);
    }
    this.#view.setFloat64(at + 16, value, true);
    if (Number.isSafeInteger(value)) this.#write(at, Tag.Number, 0, 0);
    else this.#putText(at, Tag.Number, String(value));
  }

  #putTagged(at: number, { tag, content }: Tagged): void {
    if (tag === Tag.Kept) return this.#write(at, tag, content as number, 0);
    if (tag === Tag.Other) return this.#putText(at, tag, content as string);
    if (tag === Tag.Bytes) return this.#putBytes(at, tag, content as Uint8Array);
    if (tag === Tag.Wide) {
      const halves = BigInt64Array.of(content as bigint, (content as bigint) >> 64n);
      return this.#putBytes(at, tag, new Uint8Array(halves.buffer));
    }
    if (tag === Tag.Date) {
      this.#view.setFloat64(at + 16, content as number, true);
      return this.#write(at, tag, 0, 0);
    }
    const [items, first] = [content as Sorted[], this.#freeCell];
    if (first + items.length > REQUEST_CELLS) return this.#put(at, TOO_LONG);
    this.#freeCell += items.length;
    // Rust counts the cells from the one after the head.
    this.#write(at, tag, first - 1, items.length);
    for (let index = 0; index < items.length; index++) this.#put((first + index) * CELL_SIZE, items[index]);
  }

  #putBytes(at: number, tag: Tag, bytes: Uint8Array): void {
    const start = this.#reserve(at, tag, bytes.length);
    if (start >= 0) this.#bytes.set(bytes, start);
  }

  /** Copies ASCII as it is. Other text is first turned into a string that has one character for each byte of its UTF-8. */
  #putText(at: number, tag: Tag, text: string, isUtf8 = false): void {
    const [bytes, start] = [this.#bytes, this.#reserve(at, tag, text.length)];
    if (start < 0) return;
    let allBits = 0;
    for (let index = 0; index < text.length; index++) allBits |= bytes[start + index] = text.charCodeAt(index);
    if (allBits < 0x80 || isUtf8) return;
    this.#freeByte = start;
    if (/\p{Surrogate}/u.test(text)) this.#put(at, other("text with a lone surrogate"));
    // Jest's jsdom has no TextEncoder.
    else this.#putText(at, tag, unescape(encodeURIComponent(text)), true);
  }

  /** Points a cell to `length` free bytes, and gives their start. If there are too few it gives -1, and Rust refuses the cell. */
  #reserve(at: number, tag: Tag, length: number): number {
    const start = this.#freeByte;
    if (start + length > BYTES_SIZE) {
      this.#write(at, Tag.Other, 0, 0);
      return -1;
    }
    this.#write(at, tag, start, length);
    this.#freeByte += length;
    return start;
  }

  /** The last call's next result. */
  take(): unknown {
    const [view, at] = [this.#view, this.#resultAt];
    const [tag, length] = [view.getUint32(at, true), view.getUint32(at + 8, true)];
    this.#resultAt += CELL_SIZE;
    if (tag === Tag.Text) return this.#text.slice(this.#textAt, (this.#textAt += length));
    if (tag === Tag.Number) return view.getFloat64(at + 16, true);
    if (tag === Tag.Nothing) return null;
    if (tag === Tag.Flag) return length === 1;
    if (tag === Tag.Bigint && length === 0) return view.getBigUint64(at + 16, true);
    if (tag === Tag.Date) return new Date(view.getFloat64(at + 16, true));
    return this.#takeRare(at, tag, length);
  }

  #takeRare(at: number, tag: Tag, length: number): unknown {
    if (tag === Tag.Bigint) return this.#view.getBigUint64(at + 16, true) + (BigInt(length) << 64n);
    if (tag === Tag.Kept) return new Kept(this, this.#view.getUint32(at + 4, true));
    if (tag === Tag.Error) return new SnowmintError(this.take() as ErrorCode, respell(this.take() as string));
    if (tag === Tag.List) return Array.from({ length }, () => this.take());
    return Object.fromEntries(Array.from({ length }, () => [this.take(), this.take()]));
  }
}

/** The addon's wire, or those of the wasm modules that have been started. */
export const wires: Wire[] = [];
let lastUsed: Wire;

/** The function with this name in `src/subjects/`, or in the binding's own subjects. It is looked for at its first call. */
export function rust<Result>(name: string, among = wires): (...args: unknown[]) => Result {
  let [wire, number]: [Wire | undefined, number] = [undefined, 0];
  return (...args) => {
    wire ??= among.find((candidate) => (number = candidate.find(name) ?? 0));
    // Only a bundled snowmint-wasm can lack a function.
    if (!wire) throw new Error('first import "snowmint-wasm/tables"');
    const result = wire.call(number, args);
    lastUsed = wire;
    return result as Result;
  };
}

/** The next result of the last call to a function from `rust`. */
export function take<Result>(): Result {
  return lastUsed.take() as Result;
}
