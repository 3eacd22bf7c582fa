/** Puts the addon behind the shared classes. */

import {
  SCRATCH_WORDS,
  install,
  type Engine,
  type Issuer,
  type Scratch,
  type Settings,
} from "../../bindings-js/js/engine.js";
import { following } from "../../bindings-js/js/following.js";
import { timersAreFake } from "../../bindings-js/js/source.js";
import { addon, type NativeIssuer } from "./addon.js";
import { composer } from "./composer.js";
import { listenForEvents, withEvents } from "./events.js";
import { adopt } from "./realm.js";
import { noteProcessState } from "./siblings.js";

const buffer = new ArrayBuffer(SCRATCH_WORDS * 8);
const ids = new BigUint64Array(buffer);
const scratch: Scratch = { ids, numbers: new Float64Array(buffer) };

function surroundings(): string {
  return process.env["SNOWMINT_STATE_DIR"] ?? "";
}

function generator({ spec, fields, options, lease }: Settings, hasClock: boolean): NativeIssuer {
  if (!hasClock) listenForEvents();
  return addon.generator(spec, fields, options, hasClock, surroundings(), lease?.field, lease?.native);
}

let pausing: Promise<void> | undefined;

/** Calls that wait for the disk at the same time share one thread. */
function pause(ms: number): Promise<void> {
  return (pausing ??= addon.pause(ms).finally(() => (pausing = undefined)));
}

/** @internal */
export function wrap(native: NativeIssuer): Issuer {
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
    // A deadline costs as much as several IDs, so a call gets one only when it has to wait.
    claim: (bits, places, waits) =>
      (!waits.deadline && native.tryClaim(bits, places)) ||
      withEvents(() => native.claim(bits, places, (waits.deadline ??= new addon.Deadline()))),
    poll(bits, places, waits) {
      const step =
        (!waits.deadline && native.tryClaim(bits, places)) ||
        withEvents(() => native.poll(bits, places, (waits.deadline ??= new addon.Deadline())));
      if (typeof step !== "number") return pause(...step);
      return step <= 0 && timersAreFake() ? pause(-step) : step;
    },
    claimFollowed: (bits, places) => native.claimFollowed(Date.now(), bits, places),
    status: (bits, followsClock) => native.status(bits, followsClock),
  };
}

/** @internal */
export const quick = addon.quick(buffer);

install({
  call: (name, args) => adopt(addon.call(name, args, following.depth ? Date.now() : undefined)),
  // These read the system's clock, so they give up under `followClock`.
  quick: {
    ...quick,
    uuid7: () => (following.depth ? undefined : quick.uuid7!()),
    objectId: () => (following.depth ? undefined : quick.objectId!()),
    ulid: () => (following.depth ? undefined : quick.ulid!()),
    typeid: (prefix) => (following.depth ? undefined : quick.typeid!(prefix)),
  },
  decodeWords(spec, names, errors, words, outputs) {
    const unsigned = new BigUint64Array(words.buffer, words.byteOffset, words.length);
    addon.decodeWords(spec, names, errors, unsigned, words[Symbol.toStringTag] === "BigInt64Array", outputs);
  },
  codec(settings) {
    const { encode, decode } = addon.codec(settings, buffer);
    return {
      encode,
      decode(text) {
        const id = decode(text);
        return id === true ? ids[0] : id;
      },
    };
  },
  composer,
  reader(spec) {
    const read = addon.reader(spec, buffer);
    return (id) => {
      read(id);
      return scratch;
    };
  },
  issuer(settings) {
    const native = generator(settings, false);
    if (native.hasProcessState()) noteProcessState();
    return wrap(native);
  },
  manualIssuer(settings) {
    const native = generator(settings, true);
    return { claim: (reading, bits, places) => native.claimAt(reading, bits, places) };
  },
  surroundings,
} satisfies Engine);
