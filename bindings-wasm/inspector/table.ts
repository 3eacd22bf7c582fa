/** The best reading of each pasted row, as a table to look at and to copy. */

import { element } from "./dom.js";
import { STANDINGS, isDoubtful, warningsOf, type Finding, type Row } from "./findings.js";
import { cellText, tabSeparated, type Cell } from "./spreadsheet.js";

type Column = [heading: string, cell: (row: Row, best: Finding | undefined) => Cell | null | undefined];

function timeCell(unixMs: number | null | undefined): Date | undefined {
  const time = new Date(unixMs ?? NaN);
  return Number.isNaN(time.getTime()) ? undefined : time;
}

function remark({ findings: [best, ...others], problem }: Row): string {
  const isOpen = others.length > 0 && (best?.standing === "possible" || best?.standing === "likely");
  const rivals = isOpen && `Best of ${others.length + 1} readings.`;
  const warnings = best ? warningsOf(best).map((warning) => `${warning}.`) : [];
  return [problem, ...warnings, rivals].filter(Boolean).join(" ");
}

function columnsFor(rows: Row[]): Column[] {
  const fields = new Set(rows.flatMap(({ findings: [best] }) => [...(best?.fields.keys() ?? [])]));
  return [
    ["Pasted", (row) => row.text],
    ["Time (UTC)", (_, best) => timeCell(best?.unixMs)],
    ["Kind", (_, best) => best?.title],
    ["Confidence", (_, best) => best && STANDINGS[best.standing]],
    ["Remark", remark],
    ["ID", (_, best) => best?.id],
    ["Unix ms", (_, best) => best?.unixMs],
    ...[...fields].map((name): Column => [name, (_, best) => best?.fields.get(name)]),
  ];
}

function cellsOf(row: Row, columns: Column[]): Cell[] {
  return columns.map(([, cell]) => cell(row, row.findings[0]) ?? "");
}

/** One line for each pasted row, so that it lines up beside the column that it came from. */
export function tableText(rows: Row[], withHeadings: boolean): string {
  const columns = columnsFor(rows);
  const headings = withHeadings ? [columns.map(([heading]) => heading)] : [];
  return tabSeparated([...headings, ...rows.map((row) => cellsOf(row, columns))]);
}

function tableRow(row: Row, index: number, columns: Column[]): HTMLElement {
  const cells = cellsOf(row, columns).map((cell) => element("td", "", cellText(cell)));
  if (row.problem && row.findings.length === 0) {
    // The reason takes the room of the empty cells, where it is seen without scrolling.
    const reason = element("td", "error", element("div", "", row.problem));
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
