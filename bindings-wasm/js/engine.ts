/** Starts the first wasm module on import, so that there is no init() to call, and puts it behind the shared classes. */

import {
  SCRATCH_WORDS,
  install,
  type Engine,
  type Issuer,
  type Reader,
  type Scratch,
  type Settings,
} from "../../bindings-js/js/engine.js";
import { bounded } from "../../bindings-js/js/limits.js";
// No extension: the build picks the .wasm file for workerd, and elsewhere the script that holds its bytes.
import first from "../glue/snowflakes";
import * as glue from "../glue/snowmint.js";

const MAX_DIGITS = 20;

type Views = Scratch & { digits: Uint8Array };

const snowflakes = glue.initSync({ module: first });
let views = look();

function look(): Views {
  const { buffer } = snowflakes.memory;
  const address = glue.sharedAddress();
  return {
    ids: new BigUint64Array(buffer, address, 1),
    numbers: new Float64Array(buffer, address, SCRATCH_WORDS),
    digits: new Uint8Array(buffer, address + SCRATCH_WORDS * 8, MAX_DIGITS),
  };
}

/** Views go empty when the memory grows. */
function shared(): Views {
  return views.digits.length === 0 ? (views = look()) : views;
}

/** Copies text for Rust to parse, and gives its length: 0 unless it is short and ASCII. */
function copy(text: string): number {
  if (text.length > MAX_DIGITS) return 0;
  const { digits } = shared();
  let seen = 0;
  for (let index = 0; index < text.length; index++) seen |= digits[index] = text.charCodeAt(index);
  return seen < 128 ? text.length : 0;
}

/**
 * Swaps an object for a fresh Date or Uint8Array, or for its description in an array. An exception thrown through wasm,
 * as by a detached buffer, would leak the module's stack for good. So would running out of memory for a long value.
 */
function tame(given: unknown): unknown {
  const value = bounded(given);
  if (Object(value) !== value && typeof value !== "symbol") return value;
  try {
    // Unlike `instanceof`, this knows a Date from another frame.
    const tag = Object.prototype.toString.call(value);
    if (tag === "[object Date]") return new Date((value as Date).getTime());
    if (tag === "[object Uint8Array]") return new Uint8Array(value as Uint8Array);
    if (tag === "[object Error]") return [`${bounded((value as Error).message)}`];
  } catch {
    // It is refused like any other object.
  }
  return [`a value of type ${typeof value}`];
}

function reader(spec: string): Reader {
  const native = new glue.Reader(spec);
  return (id) => {
    if (typeof id === "bigint" && BigInt.asUintN(64, id) === id) native.integer(id);
    else native.digits(typeof id === "string" ? copy(id) : 0);
    return shared();
  };
}

function issuer({ spec, options }: Settings): Issuer {
  const native = new glue.Issuer(spec, options.map(tame));
  const next = (bits: bigint): bigint | undefined => {
    const id = native.next(bits);
    return id < 0n ? undefined : id;
  };
  return {
    next,
    nextString: (bits) => next(bits)?.toString(),
    claim: (bits, ids) => native.poll(bits, ids, false),
    poll: (bits, ids) => native.poll(bits, ids, true),
  };
}

// Written inside the call, this object loses its functions to a bug in webpack 5.114's minifier.
const binding: Engine = {
  call: (name, args) => glue.call(name, args.map(tame)),
  mint: (name, args) => glue.mint(name, args.map(tame)),
  quick: {},
  reader,
  issuer,
  manualIssuer({ spec, options }) {
    const native = new glue.ManualIssuer(spec, options.map(tame));
    return { claim: (reading, bits, ids) => native.claim(tame(reading), bits, ids) };
  },
  surroundings: () => "",
};
install(binding);

/** Adds the functions that the build split off. They use the memory and the functions of the module that has started. */
export function extend(module: WebAssembly.Module): WebAssembly.Instance {
  return new WebAssembly.Instance(module, { snowflakes: snowflakes as unknown as WebAssembly.ModuleImports });
}
