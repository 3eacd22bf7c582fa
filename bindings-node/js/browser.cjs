// What the condition "browser" gives to a tool that doesn't set "module". Jest's jsdom is one, but it runs in Node, so it
// gets the addon. Bundlers don't follow `require.call`, and `import` takes its names from the last assignment.
if (globalThis.process?.env?.JEST_WORKER_ID) module.exports = require.call(module, "./index.js");
else module.exports = require("./wasm/index.js");
