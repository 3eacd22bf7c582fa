/** A replacer for `JSON.stringify` that writes each bigint, and bson's Long, as a string, so that no reader loses digits. */
export function jsonReplacer(_key: string, value: unknown): unknown {
  const long = value as { _bsontype?: unknown; toBigInt?(): bigint } | null | undefined;
  const exact = long?._bsontype === "Long" && typeof long.toBigInt === "function" ? long.toBigInt() : value;
  return typeof exact === "bigint" ? exact.toString() : value;
}

function asStrings(this: Iterable<bigint>): string[] {
  return Array.from(this, String);
}

/** @internal Lets `JSON.stringify` take a list of IDs, which stays a plain array for every other purpose. */
export function serialisable<T extends Iterable<bigint>>(ids: T): T {
  return Object.defineProperty(ids, "toJSON", { value: asStrings, configurable: true, writable: true });
}
