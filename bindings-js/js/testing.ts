/** For your tests: IDs that carry the time of a faked clock. */

import { following } from "./following.js";

/**
 * Makes every generator and every time-based format in this thread read `Date.now`, which Jest's and Vitest's fake timers
 * control. Nothing waits, no state file or store is touched, and no ID of this process repeats. It is not for production,
 * since another process with the same field values would make the same IDs.
 * @returns A function that ends it.
 */
export function followClock(): () => void {
  let isOn = true;
  following.depth += 1;
  return () => {
    following.depth -= Number(isOn);
    isOn = false;
  };
}
