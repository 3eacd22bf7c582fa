/** The best reading of each pasted row, as a table to look at and to copy. */

import { element } from "./dom.js";
import { STANDINGS, isDoubtful, warningsOf, type Finding, type Row } from "./findings.js";
import { cellText, tabSeparated, type Cell } from "./spreadsheet.js";

type Column = [heading: string, cell: (row: Row, best: Finding | undefined) => Cell | null | undefined];

const HEADING = "A heading. The copy has its own headings in this row.";

function timeCell(unixMs: number | null | undefined): Date | undefined {
  const time = new Date(unixMs ?? NaN);
  return Number.isNaN(time.getTime()) ? undefined : time;
}

function remark({ findings: [best, ...others], problem }: Row): string {
  const isOpen = others.some(({ standing }) =>
    best?.standing === "certain" ? standing === "likely" : best?.standing !== "chosen",
  );
  const rivals = isOpen && `Best of ${others.length + 1} readings.`;
  const warnings = best ? warningsOf(best).map((warning) => `${warning}.`) : [];
  return [problem, ...warnings, rivals].filter(Boolean).join(" ");
}

function fieldsText({ fields }: Finding): string {
  return Array.from(fields, ([name, value]) => `${name}=${value}`).join(" ");
}

/** A kind that half the rows have gets a column for each field. Other kinds share one, or most cells would be empty. */
function fieldColumns(rows: Row[]): Column[] {
  const all = rows.flatMap(({ findings: [best] }) => (best?.fields.size ? [best] : []));
  const usual = all.find(({ title }) => 2 * all.filter((other) => other.title === title).length >= all.length);
  const isUsual = (best: Finding) => best.title === usual?.title;
  const own = [...(usual?.fields.keys() ?? [])].map((name): Column => [
    name,
    (_, best) => (best && isUsual(best) ? best.fields.get(name) : ""),
  ]);
  if (all.every(isUsual)) return own;
  return [...own, [usual ? "Other fields" : "Fields", (_, best) => (best && !isUsual(best) ? fieldsText(best) : "")]];
}

function columnsFor(rows: Row[]): Column[] {
  return [
    ["Pasted", (row) => row.text],
    ["Time (UTC)", (_, best) => timeCell(best?.unixMs)],
    ["Kind", (_, best) => best?.title],
    ["Confidence", (_, best) => best && STANDINGS[best.standing]],
    ["Remark", remark],
    ["ID", (_, best) => best?.id],
    ["Unix ms", (_, best) => best?.unixMs],
    ...fieldColumns(rows),
  ];
}

function cellsOf(row: Row, columns: Column[]): Cell[] {
  return columns.map(([, cell]) => cell(row, row.findings[0]) ?? "");
}

/** One line for each pasted row, so that it lines up beside its column. The headings go beside that column's own. */
export function tableText(rows: Row[], withHeadings: boolean): string {
  const columns = columnsFor(rows);
  const headings = columns.map(([heading]) => heading);
  const lines = rows.map((row) => (row.isHeading ? headings : cellsOf(row, columns)));
  return tabSeparated(withHeadings && !rows.some((row) => row.isHeading) ? [headings, ...lines] : lines);
}

function tableRow(row: Row, index: number, columns: Column[]): HTMLElement {
  const cells = columns.map(([heading, cell]) => {
    const shown = element("td", "", cellText(cell(row, row.findings[0]) ?? ""));
    // A phone has no room for columns, so there each cell has its heading beside it.
    shown.dataset["heading"] = heading;
    shown.classList.toggle("repeated", heading === "ID" && shown.textContent === row.text);
    return shown;
  });
  if (row.text && row.findings.length === 0) {
    // The reason takes the room of the empty cells, where it is seen without scrolling.
    const reason = element("td", row.isHeading ? "hint" : "error", element("div", "", row.problem ?? HEADING));
    reason.colSpan = cells.length - 1;
    cells.splice(1, Infinity, reason);
  }
  return element("tr", isDoubtful(row) ? "doubtful" : "", element("th", "", String(index + 1)), ...cells);
}

export function resultTable(rows: Row[]): HTMLElement {
  const columns = columnsFor(rows);
  const headings = ["Row", ...columns.map(([heading]) => heading)].map((heading) => element("th", "", heading));
  const head = element("thead", "", element("tr", "", ...headings));
  const body = element("tbody", "", ...rows.map((row, index) => tableRow(row, index, columns)));
  const frame = element("div", "sheet", element("table", "", head, body));
  return Object.assign(frame, { tabIndex: 0, role: "region", ariaLabel: "Table of results" });
}
