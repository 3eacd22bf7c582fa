/** Puts the wasm modules that an app has loaded behind the shared functions. */

import { install } from "../../bindings-js/js/engine.js";
import { following } from "../../bindings-js/js/following.js";
import { pass, type Receiver } from "./arguments.js";
import { stack } from "./imports.js";

/** What the glue of every wasm module exports. */
interface Glue extends Receiver {
  compiled: WebAssembly.Module;
  initSync(options: { module: WebAssembly.Module }): { memory: WebAssembly.Memory };
  call(name: string): boolean | undefined;
  afterRestore(): void;
}

const modules: Glue[] = [];
/** The last time under `followClock`, or 0 if the last call was outside it. */
let followedMs = 0;

/** @internal Starts a module. That is done on import, so that there is no init() to call. */
export function start(glue: Glue): WebAssembly.Memory {
  const { memory } = glue.initSync({ module: glue.compiled });
  modules.push(glue);
  install({ call, quick: {} });
  return memory;
}

function call(name: string, args: unknown[]): unknown {
  // A minter never goes back in time, so a test's clock that does needs a new one, and so does the return to the real clock.
  const [before, now] = [followedMs, following.depth && Date.now()];
  followedMs = now;
  if (before ? now < before : now) afterRestore();
  for (const module of modules) {
    pass(module, args);
    const succeeded = module.call(name);
    if (succeeded === undefined) continue;
    if (succeeded) return stack.pop();
    throw new Error(stack.pop() as string);
  }
  throw new Error(name);
}

/** Makes an instance that was restored from a snapshot start afresh, so that its IDs are not another copy's. */
export function afterRestore(): void {
  for (const module of modules) module.afterRestore();
}
