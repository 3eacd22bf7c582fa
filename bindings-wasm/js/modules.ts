/** Puts the wasm modules that an app has loaded at the other end of their wires. */

import { Wire, wires } from "../../bindings-js/js/wire.js";
import { takeText } from "./imports.js";

/** What the glue of every wasm module exports. */
interface Glue {
  compiled: WebAssembly.Module;
  initSync(options: { module: WebAssembly.Module }): { memory: WebAssembly.Memory };
  wireAddress(): number;
  run(): void;
  afterRestore(): void;
}

const started: Glue[] = [];

/** @internal Starts a module. That is done on import, so that there is no init() to call. */
export function start(glue: Glue): void {
  const { memory } = glue.initSync({ module: glue.compiled });
  const run = (): string | undefined => {
    glue.run();
    return takeText();
  };
  started.push(glue);
  wires.push(new Wire(run, () => [memory.buffer, glue.wireAddress()]));
}

/** Makes an instance that was restored from a snapshot start afresh, so that its IDs are not another copy's. */
export function afterRestore(): void {
  for (const glue of started) glue.afterRestore();
}
