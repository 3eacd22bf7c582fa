/** Puts the wasm modules that an app has loaded at the other end of their wires. */

import { SnowmintError } from "../../bindings-js/js/error.js";
import { connections } from "../../bindings-js/js/rust.js";
import { MAX_UNITS, UNITS_AT, Wire } from "../../bindings-js/js/wire.js";
import { takeText } from "./imports.js";

/** What the glue of every wasm module exports. */
interface Glue {
  /** An edge runtime has compiled the module already, since it compiles nothing while it runs. */
  compiled: WebAssembly.Module | (() => WebAssembly.Module);
  initSync(options: { module: WebAssembly.Module }): { memory: WebAssembly.Memory };
  wireAddress(): number;
  run(textLength: number): void;
  afterRestore(): void;
}

const started: Glue[] = [];

/** @internal Makes a module's functions known. It starts when one is first looked for, so there is no init() to call. */
export function add(glue: Glue): void {
  let wire: Wire | undefined;
  connections.push(() => (wire ??= start(glue)));
}

function instantiate({ compiled, initSync }: Glue): WebAssembly.Memory {
  try {
    return initSync({ module: typeof compiled === "function" ? compiled() : compiled }).memory;
  } catch (cause) {
    const message = globalThis.WebAssembly
      ? `WebAssembly failed to start. A Content-Security-Policy needs 'wasm-unsafe-eval' in script-src. ${cause}`
      : "this runtime has no WebAssembly, which snowmint needs: make and read IDs on a server";
    throw new SnowmintError("unsupported_runtime", message, { cause });
  }
}

function start(glue: Glue): Wire {
  const memory = instantiate(glue);
  let units: Uint16Array;
  const locate = (): [ArrayBuffer, number] => {
    units = new Uint16Array(memory.buffer, glue.wireAddress() + UNITS_AT, MAX_UNITS);
    return [memory.buffer, glue.wireAddress()];
  };
  const wire = new Wire((text = "") => {
    // This is several times as quick as the glue's way of passing a string.
    for (let index = 0; index < text.length; index++) units[index] = text.charCodeAt(index);
    try {
      wire.isBusy = true;
      glue.run(text.length);
      return takeText();
    } finally {
      wire.isBusy = false;
      if (units.length === 0) wire.look();
    }
  }, locate);
  started.push(glue);
  return wire;
}

/** Makes an instance that was restored from a snapshot start afresh, so that its IDs are not another copy's. */
export function afterRestore(): void {
  for (const glue of started) glue.afterRestore();
}
