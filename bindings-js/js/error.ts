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
  | "store_unavailable";

/** Any error from snowmint. The message gives the value, the cause and the fix. */
export class SnowmintError extends Error {
  override name = "SnowmintError";
  /** What went wrong, for programs to match on. */
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}
