/** `snowmint-wasm/tables`, which gives a bundled page `Layout.sql` and `Layout.infer`. */

import "./whole.js";
import { addTableMethods } from "../../../bindings-js/js/tables.js";

addTableMethods();

// Without an export, esbuild would take this file for CommonJS, and wrap all that it shares with the others.
// oxlint-disable-next-line no-useless-empty-export
export {};
