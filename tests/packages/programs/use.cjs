// Prints an ID for the command to decode.
const { IdGenerator } = require("snowmint");

console.log(new IdGenerator("standard", { worker: 7 }).nextString());
