// The build inlines the module's bytes, so that there is nothing to fetch and no init() to call.
import module from "../glue/snowmint_bg.wasm";
import { start } from "./engine.js";

start(module);

export * from "../../bindings-js/js/index.js";
