/** Buttons that copy. */

import { byId, element } from "./dom.js";

const FEEDBACK_MS = 1_500;
const announcement = byId("announcement", HTMLElement);
const byHand = byId("by-hand", HTMLTextAreaElement);

/** Whether the text reached the clipboard. If not, it is shown for copying by hand. */
export async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Browsers withhold the clipboard from pages served over plain HTTP. A prompt would lose a table's line breaks.
    byHand.value = text;
    byId("by-hand-dialog", HTMLDialogElement).showModal();
    byHand.select();
    return false;
  }
}

/** A function that makes the button say "Copied" for a moment. */
export function confirmer(button: HTMLButtonElement): () => void {
  const label = button.textContent;
  let timer: number | undefined;
  return () => {
    button.textContent = announcement.textContent = "Copied";
    clearTimeout(timer);
    timer = setTimeout(() => {
      button.textContent = label;
      announcement.textContent = "";
    }, FEEDBACK_MS);
  };
}

export function copyOnClick(button: HTMLButtonElement, text: () => string): void {
  const confirm = confirmer(button);
  button.addEventListener("click", async () => {
    if (await copy(text())) confirm();
  });
}

/** A value with its copy button. `name` tells the buttons apart for a screen reader. */
export function copyable(name: string, text: string): HTMLElement {
  const button = element("button", "quiet", "Copy");
  button.ariaLabel = `Copy ${name}`;
  copyOnClick(button, () => text);
  return element("span", "copyable", element("code", "", text), button);
}
