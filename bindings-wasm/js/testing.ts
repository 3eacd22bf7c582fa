export * from "../../bindings-js/js/testing.js";
