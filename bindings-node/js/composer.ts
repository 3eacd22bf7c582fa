/** The fast paths of `Layout.compose` and `Layout.bounds`, for Dates and an object of numbers. */

import { FIELDS, SCRATCH_WORDS, UNIX_MS, type Composer } from "../../bindings-js/js/engine.js";
import { addon } from "./addon.js";

/** NaN for anything but a real Date. As on the general path, a subclass's own `getTime` has no say. */
function unixMs(time: unknown): number {
  try {
    return time instanceof Date ? Date.prototype.getTime.call(time) : NaN;
  } catch {
    return NaN;
  }
}

/** @internal */
export function composer(spec: string, names: string[]): Composer {
  const numbers = new Float64Array(SCRATCH_WORDS);
  const ids = new BigUint64Array(numbers.buffer);
  const { compose, bounds } = addon.composer(spec, numbers.buffer);
  const places = new Map(names.map((name, index) => [name, FIELDS + index]));
  let calls = 0;
  return {
    compose(time, fields) {
      // An instance of a class may have getters, which the loop would miss.
      if (!(time instanceof Date) || (fields as object | undefined)?.constructor !== Object) return undefined;
      const call = ++calls;
      let count = 0;
      for (const name in fields as object) {
        const [place, value] = [places.get(name), (fields as Record<string, unknown>)[name]];
        if (place === undefined || typeof value !== "number") return undefined;
        numbers[place] = value;
        count++;
      }
      numbers[UNIX_MS] = unixMs(time);
      // A getter that made another call has written over the values.
      return count > 0 && count === names.length && call === calls && compose() ? ids[0] : undefined;
    },
    bounds(start, end) {
      calls++;
      [numbers[UNIX_MS], numbers[FIELDS]] = [unixMs(start), unixMs(end)];
      return bounds() ? [ids[0]!, ids[FIELDS]!] : undefined;
    },
  };
}
