/** What went wrong. Codes never change; messages may. */
export type ErrorCode =
  | "invalid_id"
  | "unsafe_number"
  | "invalid_layout"
  | "invalid_field"
  | "invalid_time"
  | "invalid_option"
  | "clock_moved_backwards"
  | "layout_expired"
  | "sequence_exhausted"
  | "state_unavailable"
  | "lease_unavailable"
  | "store_unavailable"
  | "unsupported_runtime";

/** Marks the errors of every copy of either package, so it must never change. */
const MARK = Symbol.for("snowmint.SnowmintError");

/** Any error from snowmint. The message gives the value, the cause and the fix. */
export class SnowmintError extends Error {
  override name = "SnowmintError";
  /** What went wrong, for programs to match on. */
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }

  /** @internal */
  get [MARK](): boolean {
    return true;
  }

  /** @internal A subclass keeps the usual test. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return Object.hasOwn(this.prototype, MARK) ? MARK in Object(value) : super[Symbol.hasInstance](value);
  }
}
