/** Starts `modules/codecs.rs`, and exports what needs it. */

import * as glue from "../../glue/codecs_module.js";
import { start } from "../modules.js";

start(glue);

export * from "../../../bindings-js/js/codec.js";
