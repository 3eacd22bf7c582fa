/** What the public classes need from a binding. Each package installs its own before anything else runs. */

import type { Calls, CodecSettings, SnakeCased } from "./calls.js";
import { SnowmintError, camelCase, coded } from "./error.js";
import { MAX_ENTRIES, bounded } from "./limits.js";

/** Views of the `Scratch` struct in `src/scratch.rs`. */
export interface Scratch {
  ids: BigUint64Array;
  numbers: Float64Array;
}

export const SCRATCH_WORDS = 66;
export const UNIX_MS = 1;
export const FIELDS = 2;

/** Decodes an ID into the scratch. Its time there is NaN for anything but a valid ID in a usual form. */
export type Reader = (id: unknown) => Scratch;

/** Shortcuts for the methods of a `Layout` that turn times into IDs. They give up on anything unusual. */
export interface Composer {
  compose(time: unknown, fields: unknown): bigint | undefined;
  bounds(start: unknown, end: unknown): [low: bigint, high: bigint] | undefined;
}

/** One call's record of its waits, which the binding fills in. */
export interface Waits {
  deadline?: object;
}

/** What a generator is made from. `fields` and `options` are as `flatten` gives them, without a lease or a clock. */
export interface Settings {
  spec: string;
  fields: unknown[];
  options: unknown[];
  lease?: { field: string; native: object } | undefined;
}

/**
 * A layout, options and state. A native object is freed only when the event loop turns, so generators that differ only in
 * their field values share one, and each passes its own as `bits`. Node checks them on every call.
 */
export interface Issuer {
  /** An ID, if one can be had at once. */
  next(bits: bigint): bigint | undefined;
  nextString(bits: bigint): string | undefined;
  /** Fills the start of `ids`, waiting if this issuer ever does, and says how many it filled. */
  claim(bits: bigint, ids: BigUint64Array, waits: Waits): number;
  /** As `claim`, but never blocks: a negative answer is the milliseconds to wait, and a promise is work to await. */
  poll(bits: bigint, ids: BigUint64Array, waits: Waits): number | Promise<void>;
  /** As `claim`, for `followClock`. A source that doesn't follow the clock gives nothing, or lacks the method. */
  claimFollowed?(bits: bigint, ids: BigUint64Array): number | null | undefined;
  /** One that lacks the method is always ready. */
  status?(bits: bigint, followsClock: boolean): RawStatus;
}

/** A status as a binding gives it. */
export interface RawStatus {
  ready: boolean;
  /** Those of a leased worker that is held. */
  workerBits: bigint | null;
  validForMs: number | null;
  /** The message of the last error, as a binding throws it. */
  thrown: string | null;
}

export interface ManualIssuer {
  claim(reading: unknown, bits: bigint, ids: BigUint64Array): number;
}

/** A codec's shortcuts, which give up on anything unusual. */
export interface QuickCodec {
  encode(id: unknown): string | undefined;
  decode(text: unknown): bigint | string | undefined;
}

type QuickName = "uuid4" | "uuid5" | "uuid7" | "objectId" | "ulid" | "typeid" | "nanoid";

export interface Engine {
  call(name: string, args: unknown[]): unknown;
  /** Shortcuts for the commonest uses of `call`. They may give up, and a binding need not have them. */
  quick: Partial<Record<QuickName, (...args: unknown[]) => string | undefined>>;
  codec?(settings: CodecSettings): QuickCodec;
  /** Fills `outputs` with the columns `names` in one go, if this binding can. */
  decodeWords?(
    spec: string,
    names: string[],
    errors: string,
    ids: BigInt64Array | BigUint64Array,
    outputs: Float64Array[],
  ): void;
  /** See `tables.ts`. */
  tables?: {
    sql(spec: string, column: unknown, dialect: unknown, options: unknown): string;
    infer(ids: unknown, times: unknown): NonNullable<ReturnType<Calls["inferred"]>["__respelt"]>;
  };
  /** It is given the names of every field but time. A binding need not have it. */
  composer?(spec: string, names: string[]): Composer;
  reader(spec: string): Reader;
  /** The lease that a field's value stands for, if that is a store's URL. Only Node has leases. */
  leaseAt?(spec: string, field: unknown, value: unknown): object | undefined;
  issuer(settings: Settings): Issuer;
  manualIssuer(settings: Settings): ManualIssuer;
  /** Whatever else decides which state an issuer made now would use. */
  surroundings(): string;
}

export const engine = {} as Engine;

/** Node installs the whole engine at once. In wasm, each module adds the parts that its own exports use. */
export function install(parts: Partial<Engine>): void {
  Object.assign(engine, parts);
}

/** The bytes of bson's ObjectId or UUID, or the integer of its Long. Anything else is left as it is. */
function plain(value: unknown): unknown {
  const object = value as { id?: unknown; toHexString?: unknown; toBigInt?(): bigint } | null | undefined;
  try {
    return (object?.toHexString ? object.id : object?.toBigInt?.()) ?? value;
  } catch {
    // Rust refuses it, as it does any other object.
    return value;
  }
}

/** Runs one of the functions that `calls.ts` lists. */
export function call<Name extends keyof Calls>(name: Name, ...args: Parameters<Calls[Name]>): ReturnType<Calls[Name]> {
  return coded(() => engine.call(name, args.map(plain)) as ReturnType<Calls[Name]>);
}

/** Whether `action` runs without throwing. */
export function succeeds(action: () => unknown): boolean {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}

/** Whether a value is an object of options. One with a value of its own, such as a Day.js time, is not. */
function isOptions(value: unknown): boolean {
  const isObject = Object.prototype.toString.call(value) === "[object Object]";
  return isObject && ((value as object).valueOf?.() ?? value) === value;
}

/** Flattens an argument that is either the option `name` itself, or an object of options. */
export function optionOrOptions(name: string, value: unknown): unknown[] {
  return isOptions(value) ? flatten(value) : [name, bounded(value)];
}

/** Whether an argument after the first was left out, or is only the index that `map` and `Array.from` pass. */
export function isLeftOut(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === "number" && value < 2 ** 32);
}

/** Refuses an argument after a function's last, where a caller may have meant a time, a zone or an epoch. */
export function refuseSurplus(value: unknown): void {
  if (!isLeftOut(value)) throw new SnowmintError("invalid_option", "this call takes no more arguments: drop the last");
}

/** Respells the keys of a result, but not those of anything inside it. */
export function respelt<T>(result: SnakeCased<T>): T {
  return Object.fromEntries(Object.entries(result).map(([key, value]) => [camelCase(key), value])) as T;
}

/** The getters and methods that an object has from its classes. */
function classMembers(object: object): [string, PropertyDescriptor][] {
  const prototype: object | null = Object.getPrototypeOf(object);
  // The last prototype is `Object.prototype`, which each realm has its own copy of.
  if (!prototype || !Object.getPrototypeOf(prototype)) return [];
  const members = Object.entries(Object.getOwnPropertyDescriptors(prototype));
  return [...members.filter(([name]) => name !== "constructor"), ...classMembers(prototype)];
}

/** The names and values of an object, in turn. Anything else stands as a name with no value, which Rust then refuses. */
export function flatten(object: unknown): unknown[] {
  if (object === undefined || object === null) return [];
  const unreadable = (): unknown[] => [bounded(object), new Error("missing")];
  if (typeof object !== "object") return unreadable();
  const tooMany = [`an object over the limit of ${MAX_ENTRIES} entries`, undefined];
  if (object instanceof Map) return object.size > MAX_ENTRIES ? tooMany : [...object].flat().map(bounded);
  // The loop lists every index of an array before its first turn. A plain object may have a field named length.
  if (Symbol.iterator in object && (object as unknown[]).length > MAX_ENTRIES) return tooMany;
  // Inherited properties and getters count, as they would if each were read by name.
  const names: string[] = [];
  for (const name in object) if (names.push(name) > MAX_ENTRIES) return tooMany;
  const members = classMembers(object);
  for (const [name, { get }] of members) if (get && !names.includes(name)) names.push(name);
  // An object with nothing but methods, such as a Date or a Promise, keeps what it holds out of sight.
  if (names.length === 0 && members.length > 0) return unreadable();
  const flat: unknown[] = [];
  for (const name of names) flat.push(bounded(name), bounded((object as Record<string, unknown>)[name]));
  return flat;
}
