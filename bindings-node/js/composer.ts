/** The fast path of `Layout.compose`, for a Date and an object of numbers. */

import { FIELDS, SCRATCH_WORDS, UNIX_MS, type Composer } from "../../bindings-js/js/engine.js";
import { addon } from "./addon.js";

/** @internal */
export function composer(spec: string, names: string[]): Composer {
  const numbers = new Float64Array(SCRATCH_WORDS);
  const [ids, compose] = [new BigUint64Array(numbers.buffer), addon.composer(spec, numbers.buffer)];
  const places = new Map(names.map((name, index) => [name, FIELDS + index]));
  let calls = 0;
  return (time, fields) => {
    if (!(time instanceof Date) || typeof fields !== "object") return undefined;
    const call = ++calls;
    let count = 0;
    for (const name in fields) {
      const [place, value] = [places.get(name), (fields as Record<string, unknown>)[name]];
      if (place === undefined || typeof value !== "number") return undefined;
      numbers[place] = value;
      count++;
    }
    numbers[UNIX_MS] = time.getTime();
    // A getter that composed another ID has written over the values.
    return count > 0 && count === names.length && call === calls && compose() ? ids[0] : undefined;
  };
}
