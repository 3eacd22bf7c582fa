exports.required = require("snowmint");
