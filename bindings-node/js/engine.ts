/** Puts the addon behind the shared classes. */

import { SCRATCH_WORDS, install, type Issuer, type Scratch } from "../../bindings-js/js/engine.js";
import { addon, type NativeIssuer } from "./addon.js";

const buffer = new ArrayBuffer(SCRATCH_WORDS * 8);
const ids = new BigUint64Array(buffer);
const scratch: Scratch = { ids, numbers: new Float64Array(buffer) };

// Loading node:cluster takes milliseconds, and a process with no channel to a parent is no worker.
if (process.send && (require("node:cluster") as { isWorker: boolean }).isWorker) addon.markClusterWorker();

function surroundings(): string {
  return process.env["SNOWMINT_STATE_DIR"] ?? "";
}

async function until(isReady: () => boolean): Promise<void> {
  while (!isReady()) await new Promise((resume) => setTimeout(resume, 5));
}

/** @internal */
export function wrap(native: NativeIssuer): Issuer {
  let pending: Promise<void> | undefined;
  const next = native.bindNext(buffer);
  const nextString = native.bindNextString(buffer);
  return {
    next(bits) {
      ids[0] = bits;
      return next() ? ids[0] : undefined;
    },
    nextString(bits) {
      ids[0] = bits;
      return nextString();
    },
    claim: (bits, places) => native.claim(bits, places),
    poll(bits, places) {
      // Calls that wait at the same time share one wait.
      const step = pending ?? native.poll(bits, places);
      if (typeof step === "number") return step;
      return (pending ??= (typeof step === "function" ? until(step) : step).finally(() => (pending = undefined)));
    },
  };
}

install({
  call: addon.call,
  mint: addon.mint,
  quick: addon.quick(buffer),
  decodeWords(spec, names, errors, words, outputs) {
    const unsigned = new BigUint64Array(words.buffer, words.byteOffset, words.length);
    addon.decodeWords(spec, names, errors, unsigned, words[Symbol.toStringTag] === "BigInt64Array", outputs);
  },
  reader(spec) {
    const read = addon.reader(spec, buffer);
    return (id) => {
      read(id);
      return scratch;
    };
  },
  issuer: (spec, options) => wrap(new addon.Issuer(spec, options, surroundings())),
  manualIssuer: (spec, options) => new addon.ManualIssuer(spec, options),
  surroundings,
});
