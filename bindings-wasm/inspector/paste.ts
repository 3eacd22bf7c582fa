/** Cutting a paste into rows, and how much the page takes at once. */

export const MAX_LINES = 500;
const MAX_ROWS = 5_000;
const MAX_CHARACTERS = 100_000;

export const TOO_MUCH =
  `That is too much: the limit is ${MAX_LINES} lines (${MAX_ROWS.toLocaleString("en")} with the empty ones) and ` +
  `${MAX_CHARACTERS.toLocaleString("en")} characters. The snowmint command reads files of any size.`;

/** A spreadsheet puts quotes around a cell that has line breaks, and it is still one row. */
const ROW = /("(?:[^"]|"")*"|[^\n]*)\n/g;

/** Every row, with the empty ones in their places, or nothing past the limits. */
export function rowsOf(text: string): string[] | undefined {
  if (isOversized(text)) return undefined;
  const ended = text.replace(/\r\n?/g, "\n").replace(/\n?$/, "\n");
  const rows = Array.from(ended.matchAll(ROW), ([row]) => row.trim());
  return rows.length > MAX_ROWS || rows.filter(Boolean).length > MAX_LINES ? undefined : rows;
}

/** Laying out megabytes in a text box takes a browser many seconds, so such text has to be stopped before that. */
export function isOversized(text: string): boolean {
  return text.length > MAX_CHARACTERS;
}

/** A tab always parts cells. Commas, semicolons and spaces also occur within a value, so they count only between IDs. */
export function hasSeveralCells(row: string): boolean {
  return row.includes("\t") || row.split(/[,;\s]/).filter((cell) => /^"*(?=.*\d)[\w-]{15,}"*$/.test(cell)).length > 1;
}
