/** From two dates to the IDs between them, and the SQL for both. */

import { Layout, SnowmintError, type Dialect } from "../js/index.js";
import { attempt } from "./attempt.js";
import { copyable } from "./clipboard.js";
import { byId, element, factList, type Child } from "./dom.js";
import type { State } from "./fragment.js";
import { InstantInput } from "./instant-input.js";
import { DEFAULT_COLUMN, formatRange, formatsWithRanges, snowflakeRange, type Column, type Range } from "./queries.js";
import { LOCAL_ZONE, type Zone } from "./times.js";

/** The dates are instants, so that a link selects the same IDs in every zone. Defaults are empty. */
export type RangeChoice = Pick<State, "from" | "to" | "kind" | "zone" | "dialect" | "column">;

const kind = byId("kind", HTMLSelectElement);
kind.append(...formatsWithRanges().map(([name, title]) => new Option(title, name)));
const zone = byId("zone", HTMLSelectElement);
const zoneName = byId("zone-name", HTMLElement);
const from = new InstantInput("from");
const to = new InstantInput("to");
const sqlControls = byId("sql-controls", HTMLElement);
const dialect = byId("dialect", HTMLSelectElement);
const columnName = byId("column", HTMLInputElement);
const bounds = byId("bounds", HTMLElement);
const sql = byId("sql", HTMLElement);

function chosenZone(): Zone {
  return zone.value === "local" ? "local" : "utc";
}

function chosenColumn(): Column {
  const column = { name: columnName.value.trim() || DEFAULT_COLUMN, dialect: dialect.value as Dialect };
  // The library refuses a name that the engine would misread, and any layout will do for asking it.
  new Layout("standard").sql(column.name, column.dialect);
  return column;
}

function rangeOf(layout: Layout | undefined, start: string, end: string): Range | undefined {
  if (kind.value !== "snowflake") return formatRange(kind.value, chosenColumn, start, end);
  return layout && snowflakeRange(layout, chosenColumn(), start, end);
}

function describeRange(layout: Layout | undefined): Child[] {
  const problem = [from.check(), to.check()].find(Boolean);
  if (problem) return [element("p", "error", problem)];
  const [start, end] = [from.read(chosenZone()), to.read(chosenZone())];
  if (!start || !end) return [element("p", "hint", "Give two dates to select rows by their IDs alone.")];
  const range = attempt(() => rangeOf(layout, start, end));
  if (range instanceof SnowmintError) return [element("p", "error", range.message)];
  if (!range) return [element("p", "hint", "Choose a Snowflake layout above.")];
  const { low, high, query } = range;
  const unbroken = (instant: string) => element("span", "unbroken", instant);
  return [
    element("p", "hint", low === high ? "No ID can be" : "IDs", " from ", unbroken(start), " until ", unbroken(end)),
    factList([
      ["Low", copyable("low bound", low)],
      ["High", copyable("high bound", high)],
      ["Query", query ? copyable("query", query) : `The command snowmint sql --layout ${kind.value} writes it.`],
    ]),
  ];
}

function describeTime(layout: Layout | undefined): Child[] {
  if (kind.value === "uuid7") {
    return [
      element("p", "hint", "For a column of UUIDs, text or bytes. The snowmint sql command writes a faster one."),
    ];
  }
  if (kind.value !== "snowflake" || !layout) return [];
  const time = attempt(() => {
    const column = chosenColumn();
    return layout.sql(column.name, column.dialect);
  });
  if (time instanceof SnowmintError) {
    return bounds.textContent === time.message ? [] : [element("p", "error", time.message)];
  }
  return [factList([["An ID's time", copyable("SQL for an ID's time", time)]])];
}

export function showRange(layout: Layout | undefined): void {
  zoneName.textContent = chosenZone() === "local" ? `Local time is that of ${LOCAL_ZONE}.` : "";
  sqlControls.hidden = kind.value !== "snowflake" && kind.value !== "uuid7";
  bounds.replaceChildren(...describeRange(layout));
  sql.replaceChildren(...describeTime(layout));
}

export function rangeChoice(): RangeChoice {
  const unlessDefault = (select: HTMLSelectElement) => (select.selectedIndex > 0 ? select.value : "");
  return {
    from: from.read(chosenZone()),
    to: to.read(chosenZone()),
    kind: unlessDefault(kind),
    zone: unlessDefault(zone),
    dialect: unlessDefault(dialect),
    column: columnName.value.trim(),
  };
}

export function setRangeChoice(choice: RangeChoice): void {
  const pick = (select: HTMLSelectElement, value: string) => {
    select.value = value;
    select.selectedIndex = Math.max(select.selectedIndex, 0);
  };
  pick(kind, choice.kind);
  pick(zone, choice.zone);
  pick(dialect, choice.dialect);
  // The box holds more than any valid name, so one that is cut short is still refused for its length.
  columnName.value = choice.column.slice(0, columnName.maxLength);
  from.write(choice.from, chosenZone());
  to.write(choice.to, chosenZone());
}

export function startRangePanel(changed: () => void): void {
  byId("range", HTMLElement).addEventListener("input", () => changed());
}
