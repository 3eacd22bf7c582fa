/** Risks that can't be prevented, said through `process.emitWarning`. */

import { respell } from "../../bindings-js/js/error.js";
import { addon } from "./addon.js";
import { publishEvents } from "./events.js";

/** Where every copy of the package records that it keeps process state. Its name and its form must never change. */
const COPIES: unique symbol = Symbol.for("snowmint.copiesWithProcessState");

function warn(message: string): void {
  process.emitWarning(`snowmint: ${respell(message)}`);
}

/** @internal Runs a call into the addon, and then says whatever it found. */
export function withWarnings<T>(action: () => T): T {
  try {
    return action();
  } finally {
    addon.takeWarnings().forEach(warn);
    publishEvents();
  }
}

/** @internal Each installed copy of the package has an addon of its own, and so its own memory. */
export function noteProcessState(): void {
  const copies = ((process as { [COPIES]?: Set<string> })[COPIES] ??= new Set());
  if (copies.size > 0 && !copies.has(addon.libraryId())) {
    warn(
      'two installed copies of snowmint both have `state` set to "process", so they will repeat each other\'s IDs if ' +
        "they have the same field values. Drop the option, so that they share host state, or run npm dedupe",
    );
  }
  copies.add(addon.libraryId());
}
