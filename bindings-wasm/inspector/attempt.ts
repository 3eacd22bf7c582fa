import { SnowmintError } from "../js/index.js";

/** The result of a call, or the library's refusal, whose message is written for people. Anything else is a bug. */
export function attempt<T>(action: () => T): T | SnowmintError {
  try {
    return action();
  } catch (thrown) {
    if (thrown instanceof SnowmintError) return thrown;
    throw thrown;
  }
}
