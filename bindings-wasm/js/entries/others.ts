/** Starts `modules/others.rs`, and exports what needs it. */

import * as glue from "../../glue/others_module.js";
import { start } from "../modules.js";

start(glue);

export * from "../../../bindings-js/js/decode-many.js";
export { identify, type Reading } from "../../../bindings-js/js/identify.js";
export * from "../../../bindings-js/js/object-id.js";
export * from "../../../bindings-js/js/timestamps.js";
