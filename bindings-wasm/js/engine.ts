/** Puts the wasm module behind the shared classes. */

import { SCRATCH_WORDS, install, type Issuer, type Reader, type Scratch } from "../../bindings-js/js/engine.js";
import * as glue from "../glue/snowmint.js";

const MAX_DIGITS = 20;

let memory: WebAssembly.Memory;
let views: Scratch & { digits: Uint8Array };

function look(): typeof views {
  const { buffer } = memory;
  const address = glue.sharedAddress();
  views = {
    ids: new BigUint64Array(buffer, address, 1),
    numbers: new Float64Array(buffer, address, SCRATCH_WORDS),
    digits: new Uint8Array(buffer, address + SCRATCH_WORDS * 8, MAX_DIGITS),
  };
  return views;
}

/** Views go empty when the memory grows. */
function shared(): typeof views {
  return views.digits.length === 0 ? look() : views;
}

/** Copies text for Rust to parse, and gives its length: 0 unless it is short and ASCII. */
function copy(text: string): number {
  if (text.length > MAX_DIGITS) return 0;
  const { digits } = shared();
  let seen = 0;
  for (let index = 0; index < text.length; index++) seen |= digits[index] = text.charCodeAt(index);
  return seen < 128 ? text.length : 0;
}

function reader(spec: string): Reader {
  const native = new glue.Reader(spec);
  return (id) => {
    if (typeof id === "bigint" && BigInt.asUintN(64, id) === id) native.integer(id);
    else native.digits(typeof id === "string" ? copy(id) : 0);
    return shared();
  };
}

function issuer(spec: string, options: unknown[]): Issuer {
  const native = new glue.Issuer(spec, options);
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

export function start(module: BufferSource | WebAssembly.Module): void {
  memory = glue.initSync({ module }).memory;
  look();
  install({
    call: glue.call,
    mint: (name, args) => glue.mint(name, args) as string,
    quick: {},
    reader,
    issuer,
    manualIssuer: (spec, options) => new glue.ManualIssuer(spec, options),
    surroundings: () => "",
  });
}
