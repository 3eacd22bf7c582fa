import { Layout } from "/snowmint-wasm/index.mjs";

const PAGE_SIZE = 100;
const layout = new Layout("standard");
const clock = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

/** @param {string} selector */
const find = (selector) => document.querySelector(selector);

/** @returns {[low: bigint, high: bigint]} The IDs of the chosen days, in the reader's time zone. */
function chosenBounds() {
  const start = new Date(`${find("#from").value || "0001-01-01"}T00:00`);
  const end = new Date(`${find("#through").value || "9999-12-30"}T24:00`);
  return layout.bounds(start, end);
}

/** @param {string} url @param {RequestInit} [options] */
async function call(url, options) {
  const response = await fetch(url, options);
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  return response.json();
}

/** @param {{ id: string, text: string, server: string }} note */
function toRow({ id, text, server }) {
  const { time } = layout.decode(id);
  const created = document.createElement("time");
  created.dateTime = time.toISOString();
  created.append(clock.format(time));
  const row = document.createElement("tr");
  // append() takes a string as text, never as HTML.
  for (const content of [created, text, server, id]) row.insertCell().append(content);
  return row;
}

/** @param {bigint} low @param {bigint | string} high */
async function show(low, high) {
  const notes = await call(`/notes?low=${low}&high=${high}`);
  find("tbody").replaceChildren(...notes.map(toRow));
  find("#status").textContent = notes.length ? `WHERE id >= ${low} AND id < ${high}` : "No notes.";
  // The last ID on this page is all that the next one needs.
  find("#older").hidden = notes.length < PAGE_SIZE;
  find("#older").onclick = action(() => show(low, notes.at(-1).id));
}

/** @param {() => Promise<void>} work @returns {(event?: Event) => Promise<void>} */
function action(work) {
  return async (event) => {
    event?.preventDefault();
    find("table").ariaBusy = "true";
    await work().catch((error) => (find("#status").textContent = error.message));
    find("table").ariaBusy = "false";
  };
}

const refresh = action(() => show(...chosenBounds()));

find("#filter").onsubmit = refresh;
find("#write").onsubmit = action(async () => {
  const body = JSON.stringify([find("#text").value]);
  await call("/notes", { method: "POST", headers: { "content-type": "application/json" }, body });
  for (const form of document.forms) form.reset();
  await refresh();
});
await refresh();
