/** Starts `modules/tables.rs`. It serves methods of `Layout`, so it exports nothing, and an app imports it by name. */

import "../../../bindings-js/js/tables.js";
import * as glue from "../../glue/tables_module.js";
import { start } from "../engine.js";

start(glue);
