/** Starts `modules/uuids.rs`, and exports what needs it. */

import * as glue from "../../glue/uuids_module.js";
import { start } from "../modules.js";

start(glue);

export * from "../../../bindings-js/js/uuid.js";
