/** Publishes the library's events on the diagnostics channel "snowmint". With no subscriber, trouble goes to stderr. */

import { respell } from "../../bindings-js/js/spelling.js";
import { rust } from "../../bindings-js/js/rust.js";
import { addon } from "./addon.js";

const takeEvents = rust("takeEvents");
let isListening = false;

export function publishEvents(): void {
  for (const [name, level, text] of takeEvents().value<[string, string, string][]>(0)) {
    const channel = (require("node:diagnostics_channel") as typeof import("node:diagnostics_channel")).channel(
      "snowmint",
    );
    const message = respell(text);
    if (channel.hasSubscribers) channel.publish({ name, level, message });
    else if (level !== "info") console.error("snowmint: %s [%s]", message, name);
  }
}

/**
 * Events come only from generators and segments, so a program that makes neither sets nothing up. A listener also makes
 * napi pin the addon, which a worker's end would otherwise unload while their threads run in it.
 */
export function listenForEvents(): void {
  if (isListening) return;
  isListening = true;
  addon().onEvents(publishEvents);
  process.on("exit", publishEvents);
}
