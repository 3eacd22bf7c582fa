// The address holds all that chooses the notes (from, through, before, note), so Back, reload and links keep it.

// The first note of a new database waits ten seconds for its lease.
const PATIENCE_MS = 20_000;
const clock = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
let listing = new AbortController();

/** @param {string} selector */
const find = (selector) => document.querySelector(selector);
/** @param {Record<string, unknown>} values @returns {string} A query with those that are not empty. */
const toQuery = (values) => new URLSearchParams(Object.entries(values).filter(([, value]) => value)).toString();
/** @param {Record<string, unknown>} values */
const toAddress = (values) => (toQuery(values) ? `/?${toQuery(values)}` : "/");
const chosen = () => Object.fromEntries(new URLSearchParams(location.search));

/** @param {string} url @param {RequestInit} options */
async function call(url, options) {
  const timeout = AbortSignal.timeout(PATIENCE_MS);
  const fail = () => {
    throw new Error(timeout.aborted ? "The server took too long to answer." : "The server could not be reached.");
  };
  const signal = AbortSignal.any([timeout, options.signal ?? timeout]);
  const response = await fetch(url, { ...options, signal }).catch(fail);
  const body = await response.text().catch(fail);
  if (response.ok) return JSON.parse(body);
  throw new Error([400, 404].includes(response.status) ? body : "The server had a problem.");
}

/** @param {Record<string, string>} choice @param {AbortSignal} signal */
async function load({ from, through, before, note }, signal) {
  if (note) return { notes: [await call(`/notes/${encodeURIComponent(note)}`, { signal })] };
  // The chosen days are those of the reader's time zone.
  const start = from && new Date(`${from}T00:00`).toJSON();
  const end = through && new Date(`${through}T24:00`).toJSON();
  if (start === null || end === null) throw new Error("This link is not valid.");
  return call(`/notes?${toQuery({ start, end, before })}`, { signal });
}

/** @param {{ id: string, created: string, text: string, server: string }} note */
function toRow({ id, created, text, server }) {
  const time = Object.assign(document.createElement("time"), { dateTime: created });
  time.append(clock.format(new Date(created)));
  const anchor = Object.assign(document.createElement("a"), { href: toAddress({ note: id }) });
  anchor.append(time);
  const row = document.createElement("tr");
  // append() takes a string as text, never as HTML.
  for (const content of [anchor, text, server, id]) row.insertCell().append(content);
  return row;
}

/** At the reader's next action, a finished save is old news. */
function forgetSave() {
  if (!find("#sign").disabled) find("#saved").textContent = "";
}

async function show() {
  listing.abort();
  const { signal } = (listing = new AbortController());
  const choice = chosen();
  find("table").ariaBusy = "true";
  find("#status").textContent = "Loading…";
  forgetSave();
  const { notes = [], older, newer, error } = await load(choice, signal).catch((error) => ({ error }));
  if (signal.aborted) return; // A later choice has the table now.

  find("tbody").replaceChildren(...notes.map(toRow));
  find("#status").textContent = notes.length || error ? "" : "No notes.";
  find("#unlisted").textContent = error ? `The notes can't be shown. ${error.message}` : "";
  Object.assign(find("#older"), { hidden: !older, href: toAddress({ ...choice, before: older }) });
  Object.assign(find("#newer"), { hidden: !choice.before, href: toAddress({ ...choice, before: newer }) });
  find("#all").hidden = !(choice.note || error);
  find("table").ariaBusy = "false";
}

function fillFilter() {
  for (const name of ["from", "through"]) find(`#${name}`).value = chosen()[name] ?? "";
}

/** @param {string} address */
function go(address) {
  if (new URL(address, location).href !== location.href) history.pushState(null, "", address);
  fillFilter();
  scrollTo(0, 0);
  show();
}

/** @param {string} text @returns {Promise<string>} What went wrong, or nothing. */
async function save(text) {
  const { length } = [...text];
  if (length > 280) return `A note can have 280 characters, and yours has ${length}.`;
  if (!text.trim()) return "A note needs more than spaces.";
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify([text]) };
  try {
    await call("/notes", request);
    return "";
  } catch (error) {
    return `Your note may not have been saved. ${error.message}`;
  }
}

find("#write").onsubmit = async (event) => {
  event.preventDefault();
  const [input, address] = [find("#text"), location.href];
  const text = input.value;
  find("#saved").textContent = "Saving…";
  find("#unsaved").textContent = "";
  find("#sign").disabled = true;
  const problem = await save(text);
  find("#sign").disabled = false;
  find("#saved").textContent = "";
  find("#unsaved").textContent = problem;
  if (problem) return;

  // Whatever the reader typed or chose during the save stays.
  if (input.value === text) input.value = "";
  go(location.href === address ? "/" : location.href);
  find("#saved").textContent = "Your note is saved.";
};

find("#text").oninput = forgetSave;

find("#filter").onsubmit = (event) => {
  event.preventDefault();
  go(toAddress(Object.fromEntries(new FormData(event.target))));
};

// A link is followed without a reload, which would lose a note that is half written.
addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  go(link.href);
});

addEventListener("popstate", () => {
  fillFilter();
  show();
});

for (const button of document.querySelectorAll("button")) button.disabled = false;
if (location.search) fillFilter();
show();
