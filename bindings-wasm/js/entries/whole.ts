/** Adds `modules/whole.rs`, and exports what no smaller module has. */

import { glue } from "../../glue/whole_module.js";
import { add } from "../modules.js";

add(glue);

export * from "../../../bindings-js/js/bounds.js";
export * from "../../../bindings-js/js/decode-many.js";
export { IdGenerator } from "../../../bindings-js/js/generator.js";
export { identify } from "../../../bindings-js/js/identify.js";
export * from "../../../bindings-js/js/object-id.js";
export { inferLayout, layoutSql } from "../../../bindings-js/js/tables.js";
export * from "../../../bindings-js/js/timestamps.js";
export * from "../../../bindings-js/js/typeid.js";
export * from "../../../bindings-js/js/uuid-versions.js";
