/** The whole package, on `modules/whole.rs`. Bundlers get the same names from the files in `entries/`. */

import { glue } from "../glue/whole_module.js";
import { add } from "./modules.js";

add(glue);

export * from "../../bindings-js/js/index.js";
export { afterRestore } from "./modules.js";
export * from "./node-only.js";
