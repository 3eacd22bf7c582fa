// Only a worker thread loads the addon, and it ends while a thread of the addon's is alive. Node then unloads an addon
// that is not pinned, as napi does once it has a listener for events. This prints whether it is still loaded.
const { readFileSync, writeSync } = require("node:fs");
const { Worker, isMainThread, workerData } = require("node:worker_threads");

if (isMainThread) {
  new Worker(__filename, { workerData: process.argv.slice(2) }).on("exit", () => {
    // Bun's report lists no libraries.
    const isLinux = process.platform === "linux";
    const loaded = isLinux
      ? readFileSync("/proc/self/maps", "utf8").split("\n")
      : process.report.getReport().sharedObjects;
    writeSync(1, `${loaded.some((file) => /snowmint\.[\w-]+\.node$/.test(file))}\n`);
  });
} else {
  const { IdGenerator, Lease, Segments } = require("snowmint");
  const [source, store, layout] = workerData;
  (source === "lease" ? new IdGenerator(layout, { worker: new Lease(store) }) : new Segments(store, "orders")).next();
}
