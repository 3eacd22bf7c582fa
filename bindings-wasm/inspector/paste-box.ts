/** The box that IDs are pasted into, and the buttons that fill and empty it. */

import { byId } from "./dom.js";
import { offerExamples } from "./examples.js";
import { followEdits, type Change } from "./history.js";
import { isOversized } from "./paste.js";

const box = byId("ids", HTMLTextAreaElement);
const clear = byId("clear", HTMLButtonElement);

/** The last paste, if it was too long to be let into the box. */
let refused: string | undefined;
/** What Clear took away, until something else is entered. */
let cleared = "";

export function pastedText(): string {
  return refused ?? box.value;
}

export function setPastedText(text: string): void {
  refused = isOversized(text) ? text : undefined;
  box.value = refused ? "" : text;
  offerUndo("");
}

function offerUndo(text: string): void {
  cleared = text;
  clear.textContent = text ? "Undo" : "Clear";
}

export function startPasteBox(changed: (change: Change) => void): void {
  const enter = (text: string) => {
    const before = box.value;
    setPastedText(text);
    if (!text) offerUndo(before);
    box.focus();
    changed("step");
  };
  offerExamples(enter);
  clear.addEventListener("click", () => enter(cleared));
  box.addEventListener("keydown", (event) => {
    // The browser's own undo forgets what a script has replaced.
    if (!cleared || event.key !== "z" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    enter(cleared);
  });
  followEdits(box, (change) => {
    refused = undefined;
    offerUndo("");
    changed(change);
  });
  box.addEventListener("beforeinput", (event) => {
    if (!event.data || !isOversized(event.data)) return;
    event.preventDefault();
    refused = event.data;
    changed("step");
  });
  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof HTMLTextAreaElement || event.target instanceof HTMLInputElement;
    if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    box.focus();
    box.select();
  });
}
