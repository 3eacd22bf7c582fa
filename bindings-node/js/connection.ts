/** Puts the addon at the other end of the wire. `src/connection.rs` says why two calls have functions of their own. */

import { following } from "../../bindings-js/js/following.js";
import { platform } from "../../bindings-js/js/platform.js";
import { connections, type Kept } from "../../bindings-js/js/rust.js";
import { direct } from "../../bindings-js/js/shape.js";
import { sorted } from "../../bindings-js/js/values.js";
import { FIRST_RESULT, INTEGERS, WIRE_SIZE, WORDS, Wire } from "../../bindings-js/js/wire.js";
import { addon, type Addon } from "./addon.js";

const memory = new ArrayBuffer(WIRE_SIZE);
/** Both are set at the first call, and so before there is an issuer or a layout. */
let connection: InstanceType<Addon["Connection"]>;
let wire: Wire;

function connect(): Wire {
  connection = new (addon().Connection)();
  return new Wire(connection.dispatch(memory), () => [memory, 0]);
}

connections.push(() => (wire ??= connect()));

const words = new BigUint64Array(memory);
const resultTag = new Uint32Array(memory, FIRST_RESULT * INTEGERS * 4, 1);
const nextOf = new WeakMap<Kept, () => void>();

platform.nextOf = (issuer, bits) => {
  const next = nextOf.get(issuer) ?? connection.next(memory, issuer.number);
  nextOf.set(issuer, next);
  return () => {
    if (following.depth) return undefined;
    words[2] = bits;
    next();
    return resultTag[0] ? words[FIRST_RESULT * WORDS + 2] : undefined;
  };
};

direct.decoderOf = (layout) => {
  const decode = connection.decode(memory, layout.number);
  return (given) => {
    const id = Number.isSafeInteger(given) ? sorted(BigInt(given as number)) : sorted(given);
    if (typeof id === "string" && id !== "") decode(id);
    else if (typeof id !== "bigint") return undefined;
    else {
      words[2] = id;
      decode();
    }
    return resultTag[0] ? wire : undefined;
  };
};
