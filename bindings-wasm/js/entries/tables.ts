/** Starts `modules/tables.rs`. It serves methods of `Layout`, so it exports nothing, and an app imports it by name. */

import { install } from "../../../bindings-js/js/engine.js";
import { tables } from "../../../bindings-js/js/tables.js";
import * as glue from "../../glue/tables_module.js";
import { start } from "../engine.js";

start(glue);
install({ tables });

// Without an export, esbuild would take this file for CommonJS, and wrap all that it shares with the others.
// oxlint-disable-next-line no-useless-empty-export
export {};
