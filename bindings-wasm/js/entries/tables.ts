/** Starts `modules/tables.rs`. It serves methods of `Layout`, so it exports nothing, and an app imports it by name. */

import * as glue from "../../glue/tables_module.js";
import { start } from "../modules.js";

start(glue);

// Without an export, esbuild would take this file for CommonJS, and wrap all that it shares with the others.
// oxlint-disable-next-line no-useless-empty-export
export {};
