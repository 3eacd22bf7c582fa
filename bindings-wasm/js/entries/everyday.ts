/** Adds `modules/everyday.rs`, and exports what needs it. */

import * as layouts from "../../../bindings-js/js/layout.js";
import { glue } from "../../glue/everyday_module.js";
import { add } from "../modules.js";

add(glue);

// `whole.ts` uses the class too, so it is in a file of its own. A bundler would follow a re-export there, and drop this file.
export const Layout: typeof layouts.Layout = layouts.Layout;

export { Decoded } from "../../../bindings-js/js/decoded.js";
export * from "../../../bindings-js/js/encoding.js";
export * from "../../../bindings-js/js/text-ids.js";
export * from "../../../bindings-js/js/uuid.js";
