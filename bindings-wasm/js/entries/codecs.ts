/** Adds `modules/codecs.rs`, and exports what needs it. */

import * as glue from "../../glue/codecs_module.js";
import { add } from "../modules.js";

add(glue);

export * from "../../../bindings-js/js/codec.js";
