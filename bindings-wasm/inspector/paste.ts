/** How much the page takes at once. */

export const MAX_LINES = 500;
const MAX_CHARACTERS = 100_000;

export const TOO_MUCH =
  `That is too much: the limit is ${MAX_LINES} lines and ${MAX_CHARACTERS.toLocaleString("en")} characters. ` +
  "The snowmint command reads files of any size.";

/** The lines that aren't blank, or nothing past the limits. */
export function linesOf(text: string): string[] | undefined {
  if (text.length > MAX_CHARACTERS) return undefined;
  const lines = text.split(/[\r\n]+/).flatMap((line) => line.trim() || []);
  return lines.length > MAX_LINES ? undefined : lines;
}

/** Laying out megabytes in a text box takes a browser many seconds, so such text has to be stopped before that. */
export function isOversized(text: string): boolean {
  return text.length > MAX_CHARACTERS;
}
