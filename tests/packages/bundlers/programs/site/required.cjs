exports.required = require("snowmint-wasm");
