/**
 * @internal Makes these methods work without their object, as Python's do, so that `ids.next` can be handed to an ORM.
 * Like those of a class, they are not enumerable.
 */
export function bindMethods<T extends object>(object: T, names: readonly (keyof T)[]): void {
  for (const name of names) {
    const value = (object[name] as () => unknown).bind(object);
    Object.defineProperty(object, name, { value, configurable: true, writable: true });
  }
}
