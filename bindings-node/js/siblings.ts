/** Finds the signs, which only JavaScript can see, that `state: "process"` would repeat IDs. The addon then refuses it. */

import { rust } from "../../bindings-js/js/rust.js";

const markSibling = rust("markSibling");
const libraryId = rust("libraryId");

/** Where every copy of the package, of any version, lists the addons that keep process state. It must never change. */
const COPIES: unique symbol = Symbol.for("snowmint.copiesWithProcessState");

/** @internal Each installed copy of the package has an addon with memory of its own, so only the first may use it. */
export function noteProcessState(): void {
  // Loading node:cluster takes milliseconds, and a process with no channel to a parent is no worker.
  if (process.send && (require("node:cluster") as { isWorker: boolean }).isWorker) markSibling("a cluster's worker");

  // A worker thread has a `process` of its own, and is handed the list as it stands when the thread starts.
  const threads = require("node:worker_threads") as typeof import("node:worker_threads");
  const inherited = threads.getEnvironmentData(String(COPIES)) as Set<string> | undefined;
  const copies = ((process as { [COPIES]?: Set<string> })[COPIES] ??= inherited ?? new Set());
  if (copies.size === 0) copies.add(libraryId().text);
  if (!copies.has(libraryId().text)) markSibling("a second installed copy of snowmint");
  threads.setEnvironmentData(String(COPIES), copies);
}
