/** Adds `modules/everyday.rs`, and exports what needs it. */

import { glue } from "../../glue/everyday_module.js";
import { add } from "../modules.js";

add(glue);

export { Decoded } from "../../../bindings-js/js/decoded.js";
export * from "../../../bindings-js/js/encoding.js";
export { Layout } from "../../../bindings-js/js/layout.js";
export * from "../../../bindings-js/js/text-ids.js";
export * from "../../../bindings-js/js/uuid.js";
