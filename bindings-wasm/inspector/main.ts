/** Joins the paste box, the two panels and the address bar. */

import { copyOnClick } from "./clipboard.js";
import { byId } from "./dom.js";
import { offerExamples } from "./examples.js";
import { linkTo, readFragment } from "./fragment.js";
import { layoutText, setLayoutText, showLayout, startLayoutPanel } from "./layout-panel.js";
import { isOversized, linesOf } from "./paste.js";
import { rangeChoice, setRangeChoice, showRange, startRangePanel } from "./range-panel.js";
import { showResults } from "./results.js";

/** Safari throws at a page that rewrites its address more than about three times a second. */
const ADDRESS_DELAY_MS = 350;

const ids = byId("ids", HTMLTextAreaElement);
let addressTimer: number | undefined;

function link(): string {
  return linkTo({ ids: linesOf(ids.value)?.join("\n") ?? "", layout: layoutText(), ...rangeChoice() });
}

function show(text: string): void {
  const chosen = showLayout();
  showResults(text, chosen);
  showRange(chosen?.layout);
}

function updateAddress(): void {
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", link()), ADDRESS_DELAY_MS);
}

function changed(): void {
  show(ids.value);
  updateAddress();
}

function enter(text: string): void {
  ids.value = text;
  ids.focus();
  changed();
}

function restore(): void {
  clearTimeout(addressTimer);
  const state = readFragment();
  ids.value = isOversized(state.ids) ? "" : state.ids;
  setLayoutText(state.layout);
  setRangeChoice(state);
  show(state.ids);
}

ids.addEventListener("input", changed);
ids.addEventListener("beforeinput", (event) => {
  if (!event.data || !isOversized(event.data)) return;
  event.preventDefault();
  show(event.data);
});
addEventListener("hashchange", restore);
addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof HTMLTextAreaElement || event.target instanceof HTMLInputElement;
  if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  ids.focus();
  ids.select();
});
byId("clear", HTMLButtonElement).addEventListener("click", () => enter(""));
copyOnClick(byId("share", HTMLButtonElement), link);
offerExamples(enter);
startLayoutPanel(changed);
startRangePanel(() => {
  // Leaves the readings alone, so that those that were opened stay open.
  showRange(showLayout()?.layout);
  updateAddress();
});
restore();
