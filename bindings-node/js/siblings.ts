/** Finds the signs, which only JavaScript can see, that `state: "process"` would repeat IDs. The addon then refuses it. */

import { claimProcessState } from "../../bindings-js/js/platform.js";
import { rust } from "../../bindings-js/js/rust.js";

const markSibling = rust("markSibling");
const libraryId = rust("libraryId");

/** Where every copy of the package, of any version, lists the addons that keep process state. It must never change. */
const COPIES: unique symbol = Symbol.for("snowmint.copiesWithProcessState");

const IN_CLUSTER = "snowmint: in a cluster's worker";

// Only the main thread can tell, so at import it leaves word for the threads that it starts. Loading node:cluster takes
// milliseconds, and a process with no channel to a parent is no worker.
if (process.send && (require("node:cluster") as { isWorker: boolean }).isWorker) {
  (require("node:worker_threads") as typeof import("node:worker_threads")).setEnvironmentData(IN_CLUSTER, true);
}

/** @internal Each installed copy of the package has an addon with memory of its own, so only the first may use it. */
export function noteProcessState(): void {
  const threads = require("node:worker_threads") as typeof import("node:worker_threads");
  if (threads.getEnvironmentData(IN_CLUSTER)) markSibling("a cluster's worker");
  claimProcessState(libraryId().text);

  // A worker thread has a `process` of its own, and is handed the list as it stands when the thread starts.
  const inherited = threads.getEnvironmentData(String(COPIES)) as Set<string> | undefined;
  const copies = ((process as { [COPIES]?: Set<string> })[COPIES] ??= inherited ?? new Set());
  if (copies.size === 0) copies.add(libraryId().text);
  if (!copies.has(libraryId().text)) markSibling("a second installed copy of snowmint");
  threads.setEnvironmentData(String(COPIES), copies);
}
