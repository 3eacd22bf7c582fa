/** Reads objects of options and of field values, in whatever form a program or a library passes them. */

import { SnowmintError } from "./error.js";
import { MAX_ENTRIES, Tag, Tagged, isTime, other, sorted } from "./values.js";

/** Names and values in turn, as one argument. */
export function entries(flat: unknown[]): Tagged {
  return new Tagged(
    Tag.Entries,
    flat.map((part) => sorted(part)),
  );
}

/** An argument that must be an object of options, if it is given. */
export function options(object: unknown): Tagged | undefined {
  return object === undefined ? object : entries(flatten(object));
}

/** As `options`, for an argument after the first. */
export function laterOptions(object: unknown): Tagged | undefined {
  return isLeftOut(object) ? undefined : options(object);
}

/** An argument that is an option's value, or an object of options. */
export function valueOrOptions(value: unknown): unknown {
  return isRecord(value) ? options(value) : value;
}

/** Whether it is an object that is there for its properties, unlike a time, a list, a boxed number or a value of bson's. */
function isRecord(value: unknown): value is object {
  if (typeof value !== "object" || Object.prototype.toString.call(value) !== "[object Object]") return false;
  if (isTime(value!) || "_bsontype" in value!) return false;
  return typeof value!.valueOf !== "function" || value!.valueOf() === value;
}

/** The own keys of an instance of a class, or nothing for any other value. */
function instanceKeys(value: unknown): string[] | undefined {
  const prototype: object | null = isRecord(value) ? Object.getPrototypeOf(value) : null;
  const isInstance = prototype && Object.hasOwn(prototype, "constructor") && Object.getPrototypeOf(prototype);
  return isInstance ? Object.keys(value!) : undefined;
}

/**
 * Whether a first argument is the row that an ORM passes to a column's default: an instance of a class that has none of the
 * options `names` among its keys, or that comes with the ORM's manager. A plain object never is, since it may have a
 * misspelt option.
 */
export function isRow(first: unknown, second: unknown, ...names: string[]): boolean {
  const hasNoOption = (keys?: string[]): boolean => !!keys?.length && !keys.some((key) => names.includes(key));
  const keys = instanceKeys(first);
  return !!keys && (hasNoOption(keys) || hasNoOption(instanceKeys(second)));
}

/** Whether an argument after the first was left out, or is only the index that `map` and `Array.from` pass. */
function isLeftOut(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === "number" && value < 2 ** 32);
}

/** Refuses an argument after a function's last, where a caller may have meant a time, a zone or an epoch. */
export function refuseSurplus(value: unknown): void {
  if (!isLeftOut(value)) throw new SnowmintError("invalid_option", "this call takes no more arguments: drop the last");
}

/** The getters and methods that an object has from its classes. */
function classMembers(object: object): [string, PropertyDescriptor][] {
  const prototype: object | null = Object.getPrototypeOf(object);
  // The last prototype is `Object.prototype`, which each realm has its own copy of.
  if (!prototype || !Object.getPrototypeOf(prototype)) return [];
  const members = Object.entries(Object.getOwnPropertyDescriptors(prototype));
  return [...members.filter(([name]) => name !== "constructor"), ...classMembers(prototype)];
}

const MISSING = other("missing");
const TOO_MANY = `an object over the limit of ${MAX_ENTRIES} entries`;

/** The names and values of an object, in turn. Anything else stands as a name with no value, which Rust then refuses. */
export function flatten(object: unknown): unknown[] {
  if (object === undefined || object === null) return [];
  if (typeof object !== "object") return [object, MISSING];
  if (object instanceof Map) return object.size > MAX_ENTRIES ? [TOO_MANY, undefined] : [...object].flat();
  // The loop below lists every index of an array before its first turn. A plain object may have a field named length.
  if ((object as unknown[]).length > MAX_ENTRIES && Symbol.iterator in object) return [TOO_MANY, undefined];
  const [record, flat] = [object as Record<string, unknown>, [] as unknown[]];
  // Inherited properties and getters count, as they would if each were read by name.
  for (const name in record) if (flat.push(name, record[name]) > 2 * MAX_ENTRIES) return [TOO_MANY, undefined];
  const members = classMembers(object);
  for (const [name, { get, enumerable }] of members) if (get && !enumerable) flat.push(name, record[name]);
  // An object with nothing but methods, such as a Date or a Promise, keeps what it holds out of sight.
  return flat.length === 0 && members.length > 0 ? [object, MISSING] : flat;
}
