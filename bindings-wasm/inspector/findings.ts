/** What one pasted line could be: the library's readings, and the chosen layout's. */

import { Layout, SnowmintError, identify, type Reading } from "../js/index.js";
import { anatomyOf, snowflakeAnatomy, type Anatomy } from "./anatomy.js";
import { attempt } from "./attempt.js";

export interface Finding {
  title: string;
  id: string;
  unixMs: number | null;
  standing: Reading["confidence"] | "chosen";
  note: string;
  anatomy(): Anatomy | undefined;
}

export interface Findings {
  /** Best first. */
  findings: Finding[];
  /** Why the line, or the chosen layout's reading of it, was refused. */
  problem?: string;
}

export interface ChosenLayout {
  layout: Layout;
  preset: string | undefined;
}

function titleOf({ kind, layout, unit, fields }: Reading): string {
  switch (kind) {
    case "snowflake":
      return `Snowflake · ${layout}`;
    case "uuid":
      return "version" in fields ? `UUID v${fields["version"]}` : "UUID";
    case "objectid":
      return "ObjectId";
    case "ulid":
      return "ULID";
    case "timestamp":
      return unit === null ? "Date" : `Unix time · ${unit}`;
  }
}

function fromReading(reading: Reading): Finding {
  const { id, unixMs, confidence, note } = reading;
  return { title: titleOf(reading), id, unixMs, standing: confidence, note, anatomy: () => anatomyOf(reading) };
}

function fromLayout({ layout, preset }: ChosenLayout, text: string): Finding {
  const { id, unixMs } = layout.decode(text);
  return {
    title: `Snowflake · ${preset ?? "your spec"}`,
    id: String(id),
    unixMs,
    standing: "chosen",
    note: "Read by the layout you chose. It is right only if that layout made the ID.",
    anatomy: () => snowflakeAnatomy(layout, text),
  };
}

export function examine(line: string, chosen: ChosenLayout | undefined): Findings {
  const readings = attempt(() => identify(line));
  if (readings instanceof SnowmintError) return { findings: [], problem: readings.message };

  // A layout doesn't overrule a line that says what it is, and has no bearing on one that isn't a number.
  const number = readings.find(({ kind }) => kind === "snowflake" || kind === "timestamp");
  const isSettled = readings[0]?.confidence === "certain" || (readings.length > 0 && !number);
  if (!chosen || isSettled) return { findings: readings.map(fromReading) };

  const own = attempt(() => fromLayout(chosen, number?.id ?? line));
  if (own instanceof SnowmintError) return { findings: readings.map(fromReading), problem: own.message };
  return { findings: [own, ...readings.filter(({ layout }) => layout !== chosen.preset).map(fromReading)] };
}
