/** Puts the addon at the other end of the wire. */

import { wires } from "../../bindings-js/js/rust.js";
import { WIRE_SIZE, Wire } from "../../bindings-js/js/wire.js";
import { addon } from "./addon.js";

const memory = new ArrayBuffer(WIRE_SIZE);
wires.push(new Wire(addon.connect(memory), () => [memory, 0]));
