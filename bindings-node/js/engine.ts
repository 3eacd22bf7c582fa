/** Puts the addon behind the shared classes. */

import { SCRATCH_WORDS, install, type Issuer, type Scratch } from "../../bindings-js/js/engine.js";
import { addon } from "./addon.js";

const buffer = new ArrayBuffer(SCRATCH_WORDS * 8);
const ids = new BigUint64Array(buffer);
const scratch: Scratch = { ids, numbers: new Float64Array(buffer) };

// Loading node:cluster takes milliseconds, and a process with no channel to a parent is no worker.
if (process.send && (require("node:cluster") as { isWorker: boolean }).isWorker) addon.markClusterWorker();

function surroundings(): string {
  return process.env["SNOWMINT_STATE_DIR"] ?? "";
}

function issuer(spec: string, options: unknown[]): Issuer {
  const native = new addon.Issuer(spec, options, surroundings());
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
    poll: (bits, places) => native.poll(bits, places),
  };
}

install({
  call: addon.call,
  mint: addon.mint,
  quick: addon.quick(buffer),
  reader(spec) {
    const read = addon.reader(spec, buffer);
    return (id) => {
      read(id);
      return scratch;
    };
  },
  issuer,
  manualIssuer: (spec, options) => new addon.ManualIssuer(spec, options),
  surroundings,
});
