/** Gives `Layout` and `IdGenerator` the classes of `modules/fast_paths/`. */

import {
  SCRATCH_WORDS,
  install,
  type Issuer,
  type ManualIssuer,
  type Reader,
  type Scratch,
  type Settings,
} from "../../bindings-js/js/engine.js";
import { timersAreFake } from "../../bindings-js/js/source.js";
import type * as Glue from "../glue/snowflakes_module.js";
import { pass } from "./arguments.js";

const MAX_DIGITS = 20;

type Views = Scratch & { digits: Uint8Array };

let glue: typeof Glue;
let memory: WebAssembly.Memory;
let views: Views;

function look(): Views {
  const { buffer } = memory;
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

function reader(spec: string): Reader {
  const native = new glue.Reader(spec);
  return (id) => {
    if (typeof id === "bigint" && BigInt.asUintN(64, id) === id) native.integer(id);
    else native.digits(typeof id === "string" ? copy(id) : 0);
    return shared();
  };
}

function issuer({ spec, options }: Settings): Issuer {
  pass(glue, options);
  const native = new glue.Issuer(spec);
  const next = (bits: bigint): bigint | undefined => {
    const id = native.next(bits);
    return id < 0n ? undefined : id;
  };
  return {
    next,
    nextString: (bits) => next(bits)?.toString(),
    claim: (bits, ids) => native.poll(bits, ids, false),
    poll(bits, ids) {
      const step = native.poll(bits, ids, true);
      // Fake timers stop the clock too, so the next tick would never come.
      return step <= 0 && timersAreFake() ? native.claimFollowed(bits, ids) : step;
    },
    claimFollowed: (bits, ids) => native.claimFollowed(bits, ids),
    status(_, followsClock) {
      let thrown = null;
      try {
        if (!followsClock) native.check();
      } catch (error) {
        thrown = (error as Error).message;
      }
      return { ready: !thrown, workerBits: null, validForMs: null, thrown };
    },
  };
}

function manualIssuer({ spec, options }: Settings): ManualIssuer {
  pass(glue, options);
  const native = new glue.ManualIssuer(spec);
  return {
    claim(reading, bits, ids) {
      pass(glue, [reading]);
      return native.claim(bits, ids);
    },
  };
}

/** @internal Takes the glue and the memory of a module that has been started. */
export function installFastPaths(itsGlue: typeof Glue, itsMemory: WebAssembly.Memory): void {
  [glue, memory] = [itsGlue, itsMemory];
  views = look();
  install({ reader, issuer, manualIssuer, surroundings: () => "" });
}
