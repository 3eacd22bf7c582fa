/**
 * @internal How many `followClock` calls are in force. It is global, so that it holds for every copy of either package,
 * and for one that a test runner loads again. Its name and its form must never change.
 */
export const following = ((globalThis as Record<symbol, { depth: number }>)[Symbol.for("snowmint")] ??= { depth: 0 });
