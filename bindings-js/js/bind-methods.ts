type Method = (...args: unknown[]) => unknown;

/**
 * @internal Makes these methods work without their object, as Python's do, so that `ids.next` can be handed to an ORM.
 * Like those of a class they are not enumerable, and each call looks in the prototype, where a test may have put a spy.
 */
export function bindMethods<T extends object>(object: T, names: readonly (keyof T)[]): void {
  const prototype = Object.getPrototypeOf(object) as Record<keyof T, Method>;
  for (const name of names) {
    const value: Method = (...args) => prototype[name].apply(object, args);
    Object.defineProperty(object, name, { value, configurable: true, writable: true });
  }
}
