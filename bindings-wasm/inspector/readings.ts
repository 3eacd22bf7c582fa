/** One row's readings, as a list that opens. */

import { copyable } from "./clipboard.js";
import { bitDiagram } from "./diagram.js";
import { disclosure, element, factList, type Child, type Fact } from "./dom.js";
import { STANDINGS, warningsOf, type Finding, type Row } from "./findings.js";
import { LOCAL_ZONE, localText, relativeText, utcText } from "./times.js";

/** A row shows only the start of its line. */
const HEADING_CHARACTERS = 120;

function headline(finding: Finding): Child[] {
  const { title, standing, unixMs } = finding;
  const when = unixMs === null ? "no time" : utcText(unixMs).replace(/T(.{8}).*/, " $1 UTC");
  const badge = element("span", `badge ${standing}`, STANDINGS[standing]);
  const warning = warningsOf(finding).flatMap((text) => [element("span", "warning", text), " "]);
  return [element("b", "title", title), " ", badge, " ", ...warning, element("span", "when", when)];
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

function readings({ findings }: Row): Child[] {
  return findings.map((finding, rank) =>
    disclosure(`reading ${finding.standing}`, headline(finding), () => particulars(finding), rank === 0),
  );
}

function complaint({ problem }: Row): Child[] {
  return problem === undefined ? [] : [element("span", "error reason", problem)];
}

/** All that is known of a row that was pasted alone. */
export function loneRow(row: Row): Child[] {
  return [...complaint(row), ...readings(row)];
}

/** One of several rows, which opens if it has readings. */
export function listedRow(row: Row): HTMLElement {
  if (!row.text) return element("div", "line empty hint", "Empty line");
  if (row.isHeading) return element("div", "line empty hint", `Heading: ${row.text.slice(0, HEADING_CHARACTERS)}`);
  const [best, ...others] = row.findings;
  const pasted = element("code", "pasted", row.text.slice(0, HEADING_CHARACTERS));
  if (!best) return element("div", "line unread", pasted, " ", ...complaint(row));
  const more = others.length > 0 ? [element("span", "hint more", `+${others.length} more`), " "] : [];
  return disclosure(
    "line",
    [pasted, " ", ...headline(best), " ", ...more, ...complaint(row)],
    () => readings(row),
    false,
  );
}
