import "./engine.js";

export * from "../../bindings-js/js/index.js";
export { decodeObjectId, decodeTypeid, decodeUlid, decodeUuid, formatId, isUuid, parseId } from "./fast-paths.js";
export { uuid1, uuid3, uuid6 } from "./fast-paths.js";
export * from "./stores.js";
export { Backfill } from "./backfill.js";
