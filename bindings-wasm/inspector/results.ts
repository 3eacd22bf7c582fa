/** What stands under the paste box: a summary, and the readings as a list or a table. */

import { copyOnClick } from "./clipboard.js";
import { byId, type Child } from "./dom.js";
import { examine, isDoubtful, warningsOf, type ChosenLayout, type Row } from "./findings.js";
import { MAX_LINES, TOO_MUCH, rowsOf } from "./paste.js";
import { listedRow, loneRow } from "./readings.js";
import { resultTable, tableText } from "./table.js";

const INVITATION = `Snowflake IDs, UUIDs, ObjectIds, ULIDs, timestamps and more: up to ${MAX_LINES} at once.`;
/** More rows than this follow the layout only when typing pauses, so that no key has to wait for them. */
const MANY_ROWS = 50;
const PAUSE_MS = 200;

const summary = byId("summary", HTMLElement);
const tools = byId("tools", HTMLElement);
const asList = byId("as-list", HTMLInputElement);
const asTable = byId("as-table", HTMLInputElement);
const withHeadings = byId("with-headings", HTMLInputElement);
const headingsChoice = byId("headings-choice", HTMLElement);
const results = byId("results", HTMLElement);
const welcome = byId("welcome", HTMLElement);

let rows: Row[] = [];
/** All that the results depend on. While it stays the same they are left alone, and those that were opened stay open. */
let shownFor: { text: string; layout: string; view: string } | undefined;
let postponed: { update: () => void; timer: number } | undefined;

function verdict({ findings }: Row): string {
  const [best] = findings;
  if (!best) return "No reading.";
  const count = findings.length === 1 ? "1 reading" : `${findings.length} readings`;
  if (best.standing === "certain") return `${count}.`;
  if (best.standing === "chosen") return `${count}, by your layout first.`;
  return findings.length === 1 ? `${count}, not certain.` : `${count}, best first. None is certain.`;
}

function loneSummary(row: Row): string {
  const [best] = row.findings;
  return [verdict(row), ...(best ? warningsOf(best) : []).map((warning) => `${warning}.`)].join(" ");
}

function tally(): string {
  const counts = {
    [rows.length === 1 ? "line" : "lines"]: rows,
    heading: rows.filter(({ isHeading }) => isHeading),
    empty: rows.filter(({ text }) => !text),
    "not recognised": rows.filter(({ problem, findings }) => problem && findings.length === 0),
    "with a warning": rows.filter(isDoubtful),
  };
  const parts = Object.entries(counts).flatMap(([name, { length }]) => (length > 0 ? `${length} ${name}` : []));
  const kinds = new Set(rows.flatMap(({ findings: [best] }) => best?.title ?? [])).size;
  return `${parts.join(", ")}.${kinds > 1 ? ` ${kinds} kinds are mixed.` : ""}`;
}

function show(status: string, content: Child[]): void {
  summary.textContent = status;
  results.replaceChildren(...content);
}

function draw(text: string, chosen: ChosenLayout | undefined): void {
  const texts = rowsOf(text);
  rows = examine(texts ?? [], chosen);
  const [first, second] = rows.filter((row) => row.text);
  welcome.hidden = !texts || first !== undefined;
  tools.hidden = !first;
  headingsChoice.hidden = first?.isHeading === true;
  summary.className = texts ? "hint" : "error";
  if (!first) show(texts ? INVITATION : TOO_MUCH, []);
  else if (asTable.checked) show(tally(), [resultTable(rows)]);
  else if (!second) show(loneSummary(first), loneRow(first));
  else show(`${tally()} Open one for its readings.`, rows.map(listedRow));
}

export function showResults(text: string, chosen: ChosenLayout | undefined): void {
  clearTimeout(postponed?.timer);
  postponed = undefined;
  const wanted = { text, layout: chosen?.preset ?? String(chosen?.layout), view: view() };
  const isSamePaste = wanted.text === shownFor?.text && wanted.view === shownFor.view;
  if (isSamePaste && wanted.layout === shownFor?.layout) return;
  const update = () => {
    clearTimeout(postponed?.timer);
    [shownFor, postponed] = [wanted, undefined];
    draw(text, chosen);
  };
  if (isSamePaste && rows.length > MANY_ROWS) postponed = { update, timer: setTimeout(update, PAUSE_MS) };
  else update();
}

/** Empty for the list, which is the default. */
export function view(): string {
  return asTable.checked ? "table" : "";
}

export function setView(name: string): void {
  (name === "table" ? asTable : asList).checked = true;
}

export function startResults(changed: () => void): void {
  for (const choice of [asList, asTable]) choice.addEventListener("change", () => changed());
  copyOnClick(byId("copy-table", HTMLButtonElement), () => {
    postponed?.update();
    return tableText(rows, withHeadings.checked);
  });
}
