/** Joins the paste box, the two panels and the address bar. */

import type { State } from "./fragment.js";
import { followHistory, record, type Change } from "./history.js";
import { layoutText, setLayoutText, showLayout, startLayoutPanel } from "./layout-panel.js";
import { pastedText, setPastedText, startPasteBox } from "./paste-box.js";
import { rangeChoice, setRangeChoice, showRange, startRangePanel } from "./range-panel.js";
import { setView, showResults, startResults, view } from "./results.js";
import { dismissShareNotice, startSharing } from "./share.js";

function state(): State {
  return { ids: pastedText(), layout: layoutText(), view: view(), ...rangeChoice() };
}

function show(): void {
  const chosen = showLayout();
  showResults(pastedText(), chosen);
  showRange(chosen?.layout);
  dismissShareNotice();
}

function changed(change: Change = "edit"): void {
  show();
  record(change, state());
}

startPasteBox(changed);
startResults(changed);
startLayoutPanel(changed);
startRangePanel(changed);
startSharing(state);
followHistory((restored) => {
  setPastedText(restored.ids);
  setLayoutText(restored.layout);
  setView(restored.view);
  setRangeChoice(restored);
  show();
});
