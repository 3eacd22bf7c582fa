/** The whole package, on `modules/whole.rs`. Bundlers get the same names from the files in `entries/`. */

import * as glue from "../glue/whole_module.js";
import { start } from "./engine.js";
import { installFastPaths } from "./fast-paths.js";

installFastPaths(glue, start(glue));

export * from "../../bindings-js/js/index.js";
export { afterRestore } from "./engine.js";
