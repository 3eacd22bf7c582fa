const LIMIT = 256;

/**
 * Native objects are freed only when the event loop turns, so a loop that made one for each layout or generator would
 * grow without bound. Equal ones are reused instead.
 */
export function cached<T>(cache: Map<string, T>, key: string, make: () => T): T {
  let value = cache.get(key);
  if (value === undefined) {
    value = make();
    if (cache.size >= LIMIT) cache.clear();
    cache.set(key, value);
  }
  return value;
}
