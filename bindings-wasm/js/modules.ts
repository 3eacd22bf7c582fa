/** Puts the wasm modules that an app has loaded at the other end of their wires. */

import { wires } from "../../bindings-js/js/rust.js";
import { MAX_UNITS, UNITS_AT, Wire } from "../../bindings-js/js/wire.js";
import { takeText } from "./imports.js";

/** What the glue of every wasm module exports. */
interface Glue {
  compiled: WebAssembly.Module;
  initSync(options: { module: WebAssembly.Module }): { memory: WebAssembly.Memory };
  wireAddress(): number;
  run(textLength: number): void;
  afterRestore(): void;
}

const started: Glue[] = [];

/** @internal Starts a module. That is done on import, so that there is no init() to call. */
export function start(glue: Glue): void {
  const { memory } = glue.initSync({ module: glue.compiled });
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
  wires.push(wire);
}

/** Makes an instance that was restored from a snapshot start afresh, so that its IDs are not another copy's. */
export function afterRestore(): void {
  for (const glue of started) glue.afterRestore();
}
