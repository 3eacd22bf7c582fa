// What `require` gives under the condition "browser". Jest's jsdom sets that too, but runs in Node, so it gets the addon.
// `module.require` is a call that bundlers leave alone.
module.exports = typeof jest === "undefined" ? require("./wasm/index.js") : module.require("./index.js");
