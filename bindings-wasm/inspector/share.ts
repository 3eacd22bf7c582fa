/** The button that copies a link, which says so when the link would let its reader down. */

import { confirmer, copy } from "./clipboard.js";
import { byId } from "./dom.js";
import { linkTo, type State } from "./fragment.js";
import { rowsOf } from "./paste.js";

const TOO_LONG = "No link was made, since the paste is over the limit and a link couldn't hold it. Shorten it first.";
const LOCAL_ONLY =
  "The link is on the clipboard, but it opens only on this computer, since the page is a file. " +
  "To share links, put the file on a web host.";

const button = byId("share", HTMLButtonElement);
const notice = byId("share-notice", HTMLElement);

export function dismissShareNotice(): void {
  notice.textContent = "";
}

export function startSharing(state: () => State): void {
  const confirm = confirmer(button);
  button.addEventListener("click", async () => {
    const shared = state();
    if (!rowsOf(shared.ids)) notice.textContent = TOO_LONG;
    else if (!(await copy(linkTo(shared)))) return;
    else if (location.protocol === "file:") notice.textContent = LOCAL_ONLY;
    else confirm();
  });
}
