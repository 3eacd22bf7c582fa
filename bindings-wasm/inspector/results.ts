/** The readings under the paste box. */

import { copyable } from "./clipboard.js";
import { bitDiagram } from "./diagram.js";
import { byId, disclosure, element, factList, type Child, type Fact } from "./dom.js";
import { examine, type ChosenLayout, type Finding, type Findings } from "./findings.js";
import { MAX_LINES, TOO_MUCH, linesOf } from "./paste.js";
import { LOCAL_ZONE, localText, relativeText, utcText } from "./times.js";

const STANDINGS = { certain: "Certain", likely: "Likely", possible: "Guess", chosen: "Your layout" };
const NOTHING_FITS = "Nothing known fits this. Put each ID on its own line, or give the layout that made it.";
/** A row shows only the start of its line. */
const HEADING_CHARACTERS = 120;

const summary = byId("summary", HTMLElement);
const results = byId("results", HTMLElement);
const welcome = byId("welcome", HTMLElement);

function headline({ title, standing, unixMs }: Finding): Child[] {
  const when = unixMs === null ? "no time" : utcText(unixMs).replace(/T(.{8}).*/, " $1 UTC");
  const badge = element("span", `badge ${standing}`, STANDINGS[standing]);
  return [element("b", "title", title), " ", badge, " ", element("span", "when", when)];
}

function timeFacts(unixMs: number): Fact[] {
  const time = new Date(unixMs);
  const count: Fact = ["Unix ms", copyable("Unix milliseconds", String(unixMs))];
  if (Number.isNaN(time.getTime())) return [count];
  return [
    ["UTC", copyable("UTC time", utcText(unixMs)), element("span", "hint", relativeText(unixMs))],
    ["Local", copyable("local time", localText(time)), element("span", "hint", LOCAL_ZONE)],
    count,
  ];
}

function particulars(finding: Finding): Child[] {
  const { id, unixMs, note } = finding;
  const anatomy = finding.anatomy();
  return [
    element("p", "note", note),
    ...(anatomy ? [bitDiagram(anatomy)] : []),
    factList([...(unixMs === null ? [] : timeFacts(unixMs)), ["ID", copyable("ID", id)]]),
  ];
}

function readingList({ findings, problem }: Findings): Child[] {
  const complaint = problem ?? (findings.length === 0 ? NOTHING_FITS : undefined);
  const readings = findings.map((finding, rank) =>
    disclosure(`reading ${finding.standing}`, headline(finding), () => particulars(finding), rank === 0),
  );
  return complaint === undefined ? readings : [element("p", "error", complaint), ...readings];
}

function row(line: string, found: Findings): HTMLElement {
  const [best, ...others] = found.findings;
  const pasted = element("code", "pasted", line.slice(0, HEADING_CHARACTERS));
  const heading = [pasted, " ", ...(best ? headline(best) : [element("span", "error", "Not recognised")])];
  if (others.length > 0) heading.push(" ", element("span", "hint more", `+${others.length} more`));
  if (best && found.problem) heading.push(" ", element("span", "error more", "Not of your layout"));
  return disclosure("line", heading, () => readingList(found), false);
}

function verdict({ findings }: Findings): string {
  const [best] = findings;
  if (!best) return "No reading.";
  const count = findings.length === 1 ? "1 reading" : `${findings.length} readings`;
  if (best.standing === "certain") return `${count}.`;
  if (best.standing === "chosen") return `${count}, by your layout first.`;
  return findings.length === 1 ? `${count}, not certain.` : `${count}, best first. None is certain.`;
}

function show(status: string, content: Child[]): void {
  summary.textContent = status;
  results.replaceChildren(...content);
}

export function showResults(text: string, chosen: ChosenLayout | undefined): void {
  const lines = linesOf(text);
  welcome.hidden = lines?.length !== 0;
  summary.className = lines ? "hint" : "error";
  if (!lines) return show(TOO_MUCH, []);

  const all = lines.map((line) => ({ line, found: examine(line, chosen) }));
  const [first] = all;
  if (!first) return show(`Snowflake IDs, UUIDs, ObjectIds, ULIDs and Unix times: up to ${MAX_LINES} at once.`, []);
  if (all.length === 1) return show(verdict(first.found), readingList(first.found));
  const unread = all.filter(({ found }) => found.findings.length === 0).length;
  const rows = all.map(({ line, found }) => row(line, found));
  show(`${all.length} lines${unread > 0 ? `, ${unread} not recognised` : ""}. Open one for its readings.`, rows);
}
