import "./engine.js";

export * from "../../bindings-js/js/index.js";
export { decodeObjectId, decodeUuid, isUuid } from "./decoding.js";
export * from "./stores.js";
export { Backfill } from "./backfill.js";
