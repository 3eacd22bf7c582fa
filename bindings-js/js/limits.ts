/** The limits of `bindings-common/src/input.rs`, for the places where JavaScript would copy a value before Rust sees it. */

/** @internal */
export const MAX_LENGTH = 65_536;
/** @internal */
export const MAX_ENTRIES = 128;

/**
 * @internal The value, or a small one that Rust refuses in the same words. Rust shows an Error by its message, and
 * saturates integers at 128 bits.
 */
export function bounded(value: unknown): unknown {
  if (typeof value === "bigint" && BigInt.asIntN(128, value) !== value) {
    return value < 0 ? -(2n ** 127n) : 2n ** 127n - 1n;
  }
  return isLong(value) ? new Error(`a value over the limit of ${MAX_LENGTH} bytes`) : value;
}

/** @internal */
export function isLong(value: unknown): boolean {
  return (typeof value === "string" || ArrayBuffer.isView(value)) && (value as string).length > MAX_LENGTH;
}

/** @internal On its way to Rust a lone surrogate turns into U+FFFD, and two texts would be one. Rust refuses an Error. */
export function intact(value: unknown): unknown {
  return typeof value === "string" && /\p{Surrogate}/u.test(value) ? new Error("text with a lone surrogate") : value;
}
