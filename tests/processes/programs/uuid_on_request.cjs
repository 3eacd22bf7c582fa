// Answers each line of JSON, {function, args, count, now}, with a list of IDs that ends at the first refusal's code.
// The wasm package's clock is Date.now, which is made to give `now`.
const { createInterface } = require("node:readline");
const snowmint = require(process.argv[2]);

createInterface(process.stdin).on("line", (line) => {
  const request = JSON.parse(line);
  if (process.argv[2] === "snowmint-wasm") Date.now = () => request.now;
  const make = snowmint[request.function.replace("_id", "Id")];
  const made = [];
  try {
    while (made.length < request.count) made.push(make(...request.args));
  } catch (error) {
    made.push(error.code ?? String(error));
  }
  console.log(JSON.stringify(made));
});
