/** Sorts a user's arguments into the few types that the wire carries. Rust then checks what they mean. */

/** The limits of `bindings-common/src/input.rs`. */
export const MAX_LENGTH = 65_536;
export const MAX_ENTRIES = 128;

/** The tags of `src/wire.rs`. */
export const enum Tag {
  Nothing,
  Flag,
  Number,
  Bigint,
  Text,
  Date,
  List,
  Entries,
  Error,
  Bytes,
  Wide,
  Other,
  TooLong,
}

/** A value that is ready for the wire. Reading it runs no code of the user's. */
export type Sorted = string | number | bigint | boolean | null | undefined | Tagged;

/** A sorted value whose JavaScript type doesn't say what it is. */
export class Tagged {
  readonly #isTagged = true;

  constructor(
    readonly tag: Tag,
    readonly content: unknown,
  ) {}

  /** Unlike `instanceof`, this asks a proxy nothing. */
  static is(value: object): value is Tagged {
    return #isTagged in value && value.#isTagged;
  }
}

/** Several arguments as one, for a function that has more than four. */
export function list(...items: unknown[]): Tagged {
  return new Tagged(
    Tag.List,
    items.map((item) => sorted(item)),
  );
}

/** A value that Rust refuses, with these words for it. */
export function other(shown: string): Tagged {
  return new Tagged(Tag.Other, shown);
}

const TOO_LONG = new Tagged(Tag.TooLong, 0);
const AN_OBJECT = other("a value of type object");
const WIDE_END = 2n ** 127n;

/** Any argument, sorted. An array keeps one item more than the limit, so that Rust can refuse it. */
export function sorted(value: unknown, isItem = false): Sorted {
  if (typeof value === "string") return value.length > MAX_LENGTH ? TOO_LONG : value;
  if (typeof value === "object") return value === null || Tagged.is(value) ? value : sortedObject(value, isItem);
  if (typeof value === "bigint") return BigInt.asUintN(64, value) === value ? value : wide(value);
  if (typeof value === "function" || typeof value === "symbol") return other(`a value of type ${typeof value}`);
  return value as Sorted;
}

/** Saturates at 128 bits. */
function wide(value: bigint): Tagged {
  const bits = value >= WIDE_END ? WIDE_END - 1n : value < -WIDE_END ? -WIDE_END : value;
  return new Tagged(Tag.Wide, new Uint8Array(BigInt64Array.of(bits, bits >> 64n).buffer));
}

/** What bson's ObjectId, UUID and Long have, and the times of Day.js, Luxon and Temporal. */
interface Foreign {
  id?: unknown;
  toHexString?: unknown;
  toBigInt?(): bigint;
  toDate?(): Date;
  toJSDate?(): Date;
  epochNanoseconds?: bigint;
}

/** Whether an object is some library's date or time, with a zone or without. */
export function isTime(value: Foreign): boolean {
  const isOfTheLanguage = /^\[object (Date]|Temporal)/.test(Object.prototype.toString.call(value));
  return isOfTheLanguage || typeof (value.toJSDate ?? value.toDate) === "function";
}

function sortedTime(time: Foreign): Tagged {
  if (time.epochNanoseconds !== undefined) return new Tagged(Tag.Date, Number(time.epochNanoseconds / 1000n) / 1000);
  // A `toDate` that has a parameter needs a zone, and would guess one.
  const date = time.toJSDate?.() ?? (time.toDate?.length === 0 ? time.toDate() : time);
  if (Object.prototype.toString.call(date) !== "[object Date]") return other("a date or time with no zone");
  const ms = Date.prototype.getTime.call(date);
  return Number.isNaN(ms) ? other("an invalid Date") : new Tagged(Tag.Date, ms);
}

function sortedObject(given: Foreign, isItem: boolean): Sorted {
  try {
    const value = (given.toHexString ? given.id : given.toBigInt?.()) ?? given;
    if (typeof value !== "object") return sorted(value);
    if (Array.isArray(value) && !isItem) {
      return new Tagged(
        Tag.List,
        Array.from(value.slice(0, MAX_ENTRIES + 1), (item) => sorted(item, true)),
      );
    }
    // Unlike `instanceof`, this test knows an object from another frame or realm.
    if (ArrayBuffer.isView(value) && (value as Uint8Array)[Symbol.toStringTag] === "Uint8Array") {
      return value.byteLength > MAX_LENGTH ? TOO_LONG : new Tagged(Tag.Bytes, new Uint8Array(value as Uint8Array));
    }
    if (isTime(value)) return sortedTime(value);
  } catch {
    // It is refused like any other object.
  }
  return AN_OBJECT;
}
