import "./connection.js";
import "./platform.js";

export * from "../../bindings-js/js/index.js";
export * from "./stores.js";
export { Backfill } from "./backfill.js";
