/** What only the addon can do. The names are here so that a file which a server shares with a page still builds. */

import { SnowmintError } from "../../bindings-js/js/error.js";

function refuse(name: string): never {
  const message = `${name} needs snowmint's addon, in Node, Bun or Deno: call it on a server, or use uuid7 here`;
  throw new SnowmintError("unsupported_runtime", message);
}

/** Throws `unsupported_runtime`. */
export function Lease(): never {
  refuse("Lease");
}

/** Throws `unsupported_runtime`. */
export function Segments(): never {
  refuse("Segments");
}

/** Throws `unsupported_runtime`. */
export function Backfill(): never {
  refuse("Backfill");
}

/** Throws `unsupported_runtime`. */
export function hostOrdinal(): never {
  refuse("hostOrdinal");
}
