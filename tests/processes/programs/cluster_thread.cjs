// A cluster's worker imports snowmint, and only a thread of it makes a generator with process state.
const { fork } = require("node:child_process");
const { Worker, isMainThread } = require("node:worker_threads");

if (!isMainThread) {
  const { IdGenerator } = require("snowmint");
  try {
    console.log(typeof new IdGenerator("standard", { worker: 1 }, { state: "process" }).next());
  } catch (error) {
    console.log(error.code);
  }
} else if (process.send) {
  // This makes it a worker. `cluster.fork` would leave the variable in /proc/self/environ too, where the addon finds it,
  // but only on Linux and only until the process changes its user.
  process.env.NODE_UNIQUE_ID = "1";
  require("snowmint");
  new Worker(__filename).on("exit", () => process.disconnect());
} else {
  fork(__filename);
}
