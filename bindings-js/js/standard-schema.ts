/** The validator that a codec and a layout each are, by version 1 of Standard Schema. */

import { SnowmintError } from "./error.js";

/** What tRPC, Hono, ArkType and others look for under the key "~standard". */
export interface StandardValidator<Input, Output> {
  readonly version: 1;
  readonly vendor: string;
  readonly validate: (value: unknown) => { value: Output; issues?: undefined } | { issues: { message: string }[] };
  /** For type inference only. */
  readonly types?: { readonly input: Input; readonly output: Output } | undefined;
}

/** @internal An integer that no BIGINT holds is refused too, since a query would fail on it. */
export function validator<Input, Output>(read: (value: unknown) => Output): StandardValidator<Input, Output> {
  return {
    version: 1,
    vendor: "snowmint",
    validate(given) {
      try {
        const value = read(given);
        const fits = typeof value !== "bigint" || value < 2n ** 63n;
        return fits ? { value } : { issues: [{ message: "this ID is too large for a BIGINT" }] };
      } catch (error) {
        if (error instanceof SnowmintError && error.code === "unsupported_runtime") throw error;
        return { issues: [{ message: error instanceof SnowmintError ? error.message : "this is not an ID" }] };
      }
    },
  };
}
