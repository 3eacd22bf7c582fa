/** Publishes the library's events on the diagnostics channel "snowmint". With no subscriber, trouble goes to stderr. */

import { respell } from "../../bindings-js/js/error.js";
import { addon } from "./addon.js";

let isListening = false;

function publishEvents(): void {
  for (const [name, level, text] of addon.takeEvents()) {
    const channel = (require("node:diagnostics_channel") as typeof import("node:diagnostics_channel")).channel(
      "snowmint",
    );
    const message = respell(text);
    if (channel.hasSubscribers) channel.publish({ name, level, message });
    else if (level !== "info") console.error("snowmint: %s [%s]", message, name);
  }
}

/** @internal Runs a call that may wait, and then publishes what happened meanwhile. */
export function withEvents<T>(action: () => T): T {
  try {
    return action();
  } finally {
    publishEvents();
  }
}

/** @internal Events come only from generators, so a program that makes none sets nothing up. */
export function listenForEvents(): void {
  if (isListening) return;
  isListening = true;
  addon.onEvents(publishEvents);
  process.on("exit", publishEvents);
}
