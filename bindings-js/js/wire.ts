/** The one path from JavaScript to Rust: memory that both can read, laid out as in `src/wire.rs`. */

import { SnowmintError, type ErrorCode } from "./error.js";
import { following } from "./following.js";
import { respell } from "./spelling.js";
import { MAX_LENGTH, Tag, sorted, type Sorted, type Tagged } from "./values.js";

/** A cell is four 32-bit integers, of which the first three are its tag, start and length, and then one 64-bit word. */
export const INTEGERS = 6;
export const WORDS = 3;
/** The cells of the request come first, and then those of the results. */
export const FIRST_RESULT = 4_096;
const CELLS = FIRST_RESULT + 65_536;
/** After the cells come the request's bytes, and then its text as UTF-16. */
const MAX_BYTES = 2 ** 18;
export const MAX_UNITS = 2 ** 19;
export const UNITS_AT = CELLS * WORDS * 8 + MAX_BYTES;
export const WIRE_SIZE = UNITS_AT + MAX_UNITS * 2;

/** V8 has many kinds of string, and looking a method up on each would take as long as the rest of a call. */
const { slice } = String.prototype;

/** One connection: to the addon, or to one wasm module. After a call, its results are read from it by their places. */
export class Wire {
  #integers!: Uint32Array;
  #floats!: Float64Array;
  #bigints!: BigUint64Array;
  #bytes!: Uint8Array;
  /** The first cell, byte and unit of text that the request has not used. */
  #freeCell = 0;
  #freeByte = 0;
  #freeUnit = 0;
  /** The place of the next item in a result that has several. */
  #nextPlace = 0;
  /** All the texts of the request, and then all those of its results. Most functions give only one. */
  text = "";
  /** Set while wasm runs. It calls `Date.now` and `crypto.getRandomValues`, which a program may have replaced. */
  isBusy = false;

  /**
   * @param run Has Rust run the request, whose text it is given, and gives the text of the results.
   * @param locate Says where the memory is.
   */
  constructor(
    private readonly run: (text?: string) => string | undefined,
    private readonly locate: () => [memory: ArrayBuffer, address: number],
  ) {
    this.look();
  }

  /** Makes the views of the memory. When wasm's grows they go empty, so that binding calls this again. */
  look(): void {
    const [memory, address] = this.locate();
    this.#integers = new Uint32Array(memory, address, CELLS * INTEGERS);
    this.#floats = new Float64Array(memory, address, CELLS * WORDS);
    this.#bigints = new BigUint64Array(memory, address, CELLS * WORDS);
    this.#bytes = new Uint8Array(memory, address + CELLS * WORDS * 8, MAX_BYTES);
  }

  /** Runs the function that has this number. It takes four arguments at most, since a loop would cost as much as an ID. */
  call(number: number, a?: unknown, b?: unknown, c?: unknown, d?: unknown): this {
    if (this.isBusy) throw new SnowmintError("state_unavailable", "a clock or a random source must not call snowmint");
    // A user's getter or clock may make a call of its own, so all of those run before anything is written.
    if (typeof a === "object") a = sorted(a);
    if (typeof b === "object") b = sorted(b);
    if (typeof c === "object") c = sorted(c);
    if (typeof d === "object") d = sorted(d);
    if (following.depth) this.#floats[2] = Date.now();
    const count = d !== undefined ? 4 : c !== undefined ? 3 : b !== undefined ? 2 : a !== undefined ? 1 : 0;
    this.write(0, number, following.depth, count);
    this.#freeCell = 5;
    this.#freeByte = this.#freeUnit = 0;
    if (count > 0) this.put(1, a);
    if (count > 1) this.put(2, b);
    if (count > 2) this.put(3, c);
    if (count > 3) this.put(4, d);
    const text = this.#freeUnit === 0 ? this.run() : this.run(this.text);
    this.text = text ?? "";
    if (this.tag(0) === Tag.Error) throw this.value(0);
    return this;
  }

  private write(cell: number, tag: Tag, start: number, length: number): void {
    const integers = this.#integers;
    integers[cell * INTEGERS] = tag;
    integers[cell * INTEGERS + 1] = start;
    integers[cell * INTEGERS + 2] = length;
  }

  private put(cell: number, value: unknown): void {
    if (typeof value === "string") this.putText(cell, Tag.Text, value, value.length);
    else if (Number.isSafeInteger(value)) {
      this.#floats[cell * WORDS + 2] = value as number;
      this.write(cell, Tag.Number, 0, 0);
    } else this.putOther(cell, value);
  }

  private putText(cell: number, tag: Tag, text: string, length: number): void {
    const start = this.#freeUnit;
    if (length > MAX_LENGTH || start + length >= MAX_UNITS) return this.write(cell, Tag.TooLong, 0, 0);
    this.write(cell, tag, start, length);
    this.text = start === 0 ? text : this.text + text;
    this.#freeUnit += length;
  }

  private putOther(cell: number, given: unknown): void {
    const value = sorted(given) as Exclude<Sorted, string>;
    if (value === undefined || value === null) this.write(cell, Tag.Nothing, 0, 0);
    else if (typeof value === "boolean") this.write(cell, Tag.Flag, 0, Number(value));
    else if (typeof value === "object") this.putTagged(cell, value);
    else if (typeof value === "bigint") {
      this.#bigints[cell * WORDS + 2] = value;
      this.write(cell, Tag.Bigint, 0, 0);
    } else {
      const shown = String(value);
      this.#floats[cell * WORDS + 2] = value;
      this.putText(cell, Tag.Number, shown, shown.length);
    }
  }

  private putTagged(cell: number, { tag, content }: Tagged): void {
    if (typeof content === "string") this.putText(cell, tag, content, content.length);
    else if (typeof content === "number") {
      this.#floats[cell * WORDS + 2] = content;
      this.write(cell, tag, 0, 0);
    } else if (Array.isArray(content) && this.#freeCell + content.length <= FIRST_RESULT) {
      const first = this.#freeCell;
      this.#freeCell += content.length;
      this.write(cell, tag, first, content.length);
      for (let index = 0; index < content.length; index++) this.put(first + index, content[index]);
    } else if (content instanceof Uint8Array && this.#freeByte + content.length <= MAX_BYTES) {
      this.#bytes.set(content, this.#freeByte);
      this.write(cell, tag, this.#freeByte, content.length);
      this.#freeByte += content.length;
    } else this.write(cell, Tag.TooLong, 0, 0);
  }

  private tag(place: number): Tag {
    return this.#integers[(FIRST_RESULT + place) * INTEGERS]!;
  }

  private length(place: number): number {
    return this.#integers[(FIRST_RESULT + place) * INTEGERS + 2]!;
  }

  /** Whether the result in this place is not `null`. */
  has(place: number): boolean {
    return this.tag(place) !== Tag.Nothing;
  }

  flag(place: number): boolean {
    return this.length(place) === 1;
  }

  number(place: number): number {
    return this.#floats[(FIRST_RESULT + place) * WORDS + 2]!;
  }

  numberOrNull(place: number): number | null {
    return this.has(place) ? this.number(place) : null;
  }

  bigint(place: number): bigint {
    return this.#bigints[(FIRST_RESULT + place) * WORDS + 2]!;
  }

  string(place: number): string {
    const start = this.#integers[(FIRST_RESULT + place) * INTEGERS + 1]!;
    return slice.call(this.text, start, start + this.length(place));
  }

  date(place: number): Date | null {
    return this.has(place) ? new Date(this.number(place)) : null;
  }

  /** A result of any type. The items of a list, an object or an error take up the places after it. */
  value<Result>(place: number): Result {
    this.#nextPlace = place;
    return this.next() as Result;
  }

  private next(): unknown {
    const place = this.#nextPlace++;
    const [tag, length] = [this.tag(place), this.length(place)];
    if (tag === Tag.Text) return this.string(place);
    if (tag === Tag.Flag) return this.flag(place);
    if (tag === Tag.Date) return this.date(place);
    if (tag === Tag.Bigint) return this.bigint(place);
    if (tag === Tag.Wide) return this.bigint(place) + (BigInt(length) << 64n);
    if (tag === Tag.Error) return new SnowmintError(this.next() as ErrorCode, respell(this.next() as string));
    if (tag === Tag.List) return Array.from({ length }, () => this.next());
    if (tag === Tag.Entries) return Object.fromEntries(Array.from({ length }, () => [this.next(), this.next()]));
    return this.numberOrNull(place);
  }
}
