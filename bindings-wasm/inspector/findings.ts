/** What each pasted row could be: the library's readings, and the chosen layout's. */

import { Layout, SnowmintError, identify, type Reading } from "../js/index.js";
import { anatomyOf, inspect, snowflakeAnatomy, type Anatomy, type Inspected } from "./anatomy.js";
import { attempt } from "./attempt.js";
import { hasSeveralCells } from "./paste.js";

export const STANDINGS = { certain: "Certain", likely: "Likely", possible: "Guess", chosen: "Your layout" };
const DOUBTS = { future: "In the future", firstDay: "On the layout's first day" };

const DAY_MS = 86_400_000;
const TIMES = new Set<Reading["kind"]>(["timestamp", "filetime", "webkit", "dotnet"]);
const NOTHING_FITS = "Nothing known fits this. Put each ID on its own line, or give the layout that made it.";
/** The sentence that the library adds to a note when a number looks rounded. */
const ROUNDING = /[^.]*digits may be lost\./;
/** A column's name has few digits if any, and starts with none. */
const NAME = /^\D+\d{0,4}\D*$/;
const SEVERAL_CELLS = "This row has several cells, and the result is for only one. Paste one column at a time.";
const OTHER_FORM = "The form of this row points to another layout than yours, so that reading comes first.";
const CHOSEN_NOTES = {
  sound: "Read by the layout you chose. It is right only if that layout made the ID.",
  future: "By the layout you chose, this ID has not been made yet. Another layout or epoch probably made it.",
  firstDay: "Every small number falls on a layout's first day, so this may be a timestamp or an older key.",
};

export interface Finding {
  title: string;
  id: string;
  unixMs: number | null;
  fields: Map<string, number | string>;
  standing: keyof typeof STANDINGS;
  /** Why its time is suspect. */
  doubt: keyof typeof DOUBTS | undefined;
  mayBeRounded: boolean;
  note: string;
  anatomy(): Anatomy | undefined;
}

export interface Row {
  /** Empty for an empty line, which has no findings and no problem. */
  text: string;
  /** Best first. */
  findings: Finding[];
  /** Why the row, or the chosen layout's reading of it, was refused or read only in part. */
  problem?: string;
  /** Whether it is the name of the pasted column. Then it has no findings and no problem either. */
  isHeading?: boolean;
}

export interface ChosenLayout {
  layout: Layout;
  preset: string | undefined;
}

/** What is known of a row whatever layout is chosen. */
interface Identified {
  readings: Inspected[];
  /** The best reading of a number that a layout could read too. */
  number: Reading | undefined;
  isByForm: boolean;
}

/** The rows of the last paste. Identifying them is most of the work. */
let identified = new Map<string, Identified | SnowmintError>();

/** A day's grace allows for clocks and zones that are set wrong. */
function futureDoubt(unixMs: number | null): "future" | undefined {
  return unixMs !== null && unixMs > Date.now() + DAY_MS ? "future" : undefined;
}

/** What must be seen without opening a reading. */
export function warningsOf({ doubt, mayBeRounded }: Finding): string[] {
  return [...(doubt ? [DOUBTS[doubt]] : []), ...(mayBeRounded ? ["Digits may be lost"] : [])];
}

function fromReading(reading: Inspected): Finding {
  const { title, id, unixMs, confidence, note } = reading;
  return {
    title,
    id,
    unixMs,
    fields: new Map(Object.entries(reading.fields)),
    standing: confidence,
    doubt: futureDoubt(unixMs),
    mayBeRounded: ROUNDING.test(note),
    note,
    anatomy: () => anatomyOf(reading),
  };
}

function fromLayout({ layout, preset }: ChosenLayout, text: string, rounding: string): Finding {
  const { id, unixMs, fields, labels } = layout.decode(text);
  const doubt = futureDoubt(unixMs) ?? (unixMs < layout.unixMs(0n) + DAY_MS ? "firstDay" : undefined);
  return {
    title: `Snowflake · ${preset ?? "your spec"}`,
    id: String(id),
    unixMs,
    fields: new Map(Object.entries({ ...fields, ...labels })),
    standing: "chosen",
    doubt,
    mayBeRounded: rounding !== "",
    note: CHOSEN_NOTES[doubt ?? "sound"] + rounding,
    anatomy: () => snowflakeAnatomy(layout, text),
  };
}

/** A doubtful reading gives way to a likely timestamp, but never to another layout, which would mix layouts in one column. */
function outranks({ kind, confidence, unixMs }: Reading, { doubt }: Finding): boolean {
  return doubt !== undefined && TIMES.has(kind) && confidence === "likely" && !futureDoubt(unixMs);
}

/** Whether a Snowflake reading rests on how the row is written, as a mention's does, and not on its number alone. */
function restsOnForm(text: string, { kind, id, layout, confidence, note }: Reading): boolean {
  const isSame = (other: Reading) => other.layout === layout && other.confidence === confidence && other.note === note;
  return kind === "snowflake" && text !== id && !identify(id).some(isSame);
}

function identifyRow(text: string): Identified {
  const readings = inspect(text);
  const number =
    readings.find(({ kind }) => kind === "snowflake" || kind === "overflowed") ??
    readings.find(({ kind, id }) => TIMES.has(kind) && /^\d+$/.test(id));
  return { readings, number, isByForm: number !== undefined && restsOnForm(text, number) };
}

function rowOf(text: string, { readings, number, isByForm }: Identified, chosen: ChosenLayout | undefined): Row {
  // A layout doesn't overrule a row that says what it is, and has no bearing on one that isn't a whole number.
  const isSettled = readings[0]?.confidence === "certain" || (!number && (readings.length > 0 || /^\p{L}/u.test(text)));
  if (!chosen || isSettled) {
    return { text, findings: readings.map(fromReading), ...(readings.length === 0 && { problem: NOTHING_FITS }) };
  }

  const rounding = ROUNDING.exec(number?.note ?? "")?.[0] ?? "";
  const own = attempt(() => fromLayout(chosen, number?.id ?? text, rounding));
  if (own instanceof SnowmintError) return { text, findings: readings.map(fromReading), problem: own.message };
  if (isByForm && number?.layout && String(new Layout(number.layout)) !== String(chosen.layout)) {
    return { text, findings: [...readings.map(fromReading), own], problem: OTHER_FORM };
  }
  const others = readings.filter(({ layout }) => layout !== chosen.preset);
  const ahead = others.filter((reading) => outranks(reading, own));
  const behind = others.filter((reading) => !ahead.includes(reading));
  return { text, findings: [...ahead.map(fromReading), own, ...behind.map(fromReading)] };
}

/** Marks the first row as the heading, if it is a name that stands above IDs. */
function withHeading(rows: Row[]): Row[] {
  const [first, ...others] = rows.filter(({ text }) => text);
  const kinds = others.flatMap(({ findings: [best] }) => best?.title ?? []);
  if (!first || kinds.length === 0 || !NAME.test(first.text)) return rows;
  // A name such as in_reply_to_status_id has the form of a Nano ID, so a reading alone doesn't make it an ID.
  const isId = ({ standing, title }: Finding) =>
    standing === "certain" || kinds.includes(title) || /\d/.test(first.text);
  if (first.findings.some(isId)) return rows;
  return rows.map((row) => (row === first ? { text: row.text, findings: [], isHeading: true } : row));
}

export function examine(texts: string[], chosen: ChosenLayout | undefined): Row[] {
  const earlier = identified;
  identified = new Map();
  const rows = texts.map((text): Row => {
    if (!text) return { text, findings: [] };
    const known = earlier.get(text) ?? attempt(() => identifyRow(text));
    identified.set(text, known);
    if (known instanceof SnowmintError) return { text, findings: [], problem: known.message };
    const row = rowOf(text, known, chosen);
    if (row.findings.length === 0 || !hasSeveralCells(text)) return row;
    return { ...row, problem: [row.problem, SEVERAL_CELLS].filter(Boolean).join(" ") };
  });
  return withHeading(rows);
}

/** Whether a row has a reading that should not be taken as it stands. */
export function isDoubtful({ findings: [best], problem }: Row): boolean {
  return best !== undefined && (problem !== undefined || warningsOf(best).length > 0);
}
