/** Buttons that copy. */

import { byId, element } from "./dom.js";

const FEEDBACK_MS = 1_500;
const announcement = byId("announcement", HTMLElement);

export function copyOnClick(button: HTMLButtonElement, text: () => string): void {
  const label = button.textContent;
  let timer: number | undefined;
  button.addEventListener("click", async () => {
    const copied = text();
    try {
      await navigator.clipboard.writeText(copied);
    } catch {
      // Browsers withhold the clipboard from pages served over plain HTTP.
      prompt("Copy this:", copied);
      return;
    }
    button.textContent = announcement.textContent = "Copied";
    clearTimeout(timer);
    timer = setTimeout(() => {
      button.textContent = label;
      announcement.textContent = "";
    }, FEEDBACK_MS);
  });
}

/** A value with its copy button. `name` tells the buttons apart for a screen reader. */
export function copyable(name: string, text: string): HTMLElement {
  const button = element("button", "quiet", "Copy");
  button.ariaLabel = `Copy ${name}`;
  copyOnClick(button, () => text);
  return element("span", "copyable", element("code", "", text), button);
}
