/** Puts the wasm modules that an app has loaded behind the shared functions. */

import { install } from "../../bindings-js/js/engine.js";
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
/** The module that has answered to each name. */
const owners = new Map<string, Glue[]>();

/** @internal Starts a module. That is done on import, so that there is no init() to call. */
export function start(glue: Glue): WebAssembly.Memory {
  const { memory } = glue.initSync({ module: glue.compiled });
  modules.push(glue);
  install({ call, quick: {} });
  return memory;
}

function call(name: string, args: unknown[]): unknown {
  const owner = owners.get(name);
  for (const module of owner ?? modules) {
    pass(module, args);
    const succeeded = module.call(name);
    if (succeeded === undefined) continue;
    if (!owner) owners.set(name, [module]);
    if (succeeded) return stack.pop();
    throw new Error(stack.pop() as string);
  }
  throw new Error(`snowmint has no function ${name}`);
}

/** Makes an instance that was restored from a snapshot start afresh, so that its IDs are not another copy's. */
export function afterRestore(): void {
  for (const module of modules) module.afterRestore();
}
