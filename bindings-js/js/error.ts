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

/** @internal */
export function camelCase(name: string): string {
  return name.replace(/_(.)/g, (_, next: string) => next.toUpperCase());
}

/** @internal A binding throws an Error whose message is "snowmint:code:message", with API names spelt as in Python. */
export function recode(thrown: unknown): unknown {
  const match = /^snowmint:(\w+):(.*)$/s.exec(String((thrown as Error | undefined)?.message));
  if (!match) return thrown;
  return new SnowmintError(match[1] as ErrorCode, respell(match[2]!));
}

/** @internal Spells the API names in a message from Rust as JavaScript does. */
export function respell(message: string): string {
  return message.replace(/`\w+`/g, camelCase);
}

/** @internal Runs a call into a binding. */
export function coded<T>(action: () => T): T {
  try {
    return action();
  } catch (thrown) {
    throw recode(thrown);
  }
}
