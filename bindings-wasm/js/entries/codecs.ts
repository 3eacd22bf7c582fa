/** Adds `modules/codecs.rs`, and exports what needs it. */

import { glue } from "../../glue/codecs_module.js";
import { add } from "../modules.js";

add(glue);

export * from "../../../bindings-js/js/codec.js";
export * from "../../../bindings-js/js/decoders.js";
