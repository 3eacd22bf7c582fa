const LIMIT = 256;

/**
 * What Rust keeps is freed only when the event loop turns, so a loop that made an object for each layout or generator
 * would grow without bound. Equal ones are reused instead.
 */
export function cached<Key, Value>(cache: Map<Key, Value>, key: Key, make: () => Value): Value {
  let value = cache.get(key);
  if (value === undefined) {
    value = make();
    if (cache.size >= LIMIT) cache.clear();
    cache.set(key, value);
  }
  return value;
}
