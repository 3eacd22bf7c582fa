/** Writing rows as the tab-separated text that spreadsheets take from the clipboard. */

import { plainYear } from "./times.js";

/** A number or a Date is for the spreadsheet to work with. A string must stay the text that it is. */
export type Cell = string | number | Date;

/** A spreadsheet keeps 15 digits of a number. */
const EXACT_BELOW = 1e15;

/** A cell as a person reads it. Spreadsheets take a time in this form as a date, and one with a T or a Z as text. */
export function cellText(cell: Cell): string {
  return cell instanceof Date ? plainYear(cell.toISOString()).replace("T", " ").slice(0, -1) : String(cell);
}

function written(cell: Cell): string {
  if (cell instanceof Date || (typeof cell === "number" && Math.abs(cell) < EXACT_BELOW)) return cellText(cell);
  const oneLine = String(cell).replace(/[\p{Cc}\u2028\u2029]/gu, " ");
  // What starts with a letter is neither a number nor a formula. An apostrophe makes anything else text.
  const text = /^([a-z]|$)/i.test(oneLine) ? oneLine : `'${oneLine}`;
  // Some spreadsheets also split at commas and semicolons, where a formula could start a cell of its own.
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function tabSeparated(rows: Cell[][]): string {
  return rows.map((cells) => `${cells.map(written).join("\t")}\n`).join("");
}
