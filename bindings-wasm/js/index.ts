/** The whole package, on `modules/whole.rs`. Bundlers get the same names from the files in `entries/`. */

import * as glue from "../glue/whole_module.js";
import { start } from "./modules.js";

start(glue);

export * from "../../bindings-js/js/index.js";
export { afterRestore } from "./modules.js";
