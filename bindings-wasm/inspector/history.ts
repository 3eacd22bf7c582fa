/** Keeping the page's state in the address bar, and in the history that Back goes through. */

import { linkTo, readFragment, type State } from "./fragment.js";
import { isOversized, rowsOf } from "./paste.js";

/** An edit changes the present entry of the history. A step replaces what was typed, so it gets a new entry. */
export type Change = "edit" | "step";

/** Safari throws at a page that rewrites its address more than about three times a second. */
const ADDRESS_DELAY_MS = 350;

let unwritten: { state: State; timer: number } | undefined;

/** A paste with too many lines for a link is kept beside the address, so that Back finds it too. */
function write(method: "pushState" | "replaceState", state: State): void {
  const fits = rowsOf(state.ids) !== undefined;
  const kept = fits || isOversized(state.ids) ? null : state.ids;
  history[method](kept, "", linkTo(fits ? state : { ...state, ids: "" }));
}

function takeUnwritten(): State | undefined {
  const taken = unwritten;
  clearTimeout(taken?.timer);
  unwritten = undefined;
  return taken?.state;
}

export function record(change: Change, state: State): void {
  const earlier = takeUnwritten();
  if (change === "edit") {
    unwritten = { state, timer: setTimeout(() => write("replaceState", takeUnwritten() ?? state), ADDRESS_DELAY_MS) };
    return;
  }
  if (earlier) write("replaceState", earlier);
  write("pushState", state);
}

/** Calls `edited` after each change to a box. A paste is a step, and so is whatever replaces a selection. */
export function followEdits(box: HTMLTextAreaElement, edited: (change: Change) => void): void {
  let change: Change = "edit";
  box.addEventListener("beforeinput", ({ inputType, data }) => {
    // A phone's keyboard pastes by typing all the text at once.
    const isPaste = /Paste|Drop/.test(inputType) || (inputType === "insertText" && (data ?? "").length > 2);
    change = isPaste || box.selectionStart !== box.selectionEnd ? "step" : "edit";
  });
  box.addEventListener("input", () => edited(change));
}

/** Calls `restore` now, and whenever the address changes by a link, Back or Forward. */
export function followHistory(restore: (state: State) => void): void {
  const arrive = () => {
    takeUnwritten();
    const kept: unknown = history.state;
    restore({ ...readFragment(), ...(typeof kept === "string" && { ids: kept }) });
  };
  addEventListener("popstate", arrive);
  arrive();
}
