/** Starts `modules/text_ids.rs`, and exports what needs it. */

import * as glue from "../../glue/text_ids_module.js";
import { start } from "../modules.js";

start(glue);

export * from "../../../bindings-js/js/text-ids.js";
