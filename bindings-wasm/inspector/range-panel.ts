/** From two dates to the IDs between them, and the SQL for both. */

import { SnowmintError, type Dialect, type Layout } from "../js/index.js";
import { attempt } from "./attempt.js";
import { copyable } from "./clipboard.js";
import { readColumn, timeSql, type Column } from "./column-name.js";
import { byId, element, factList, type Child } from "./dom.js";
import type { State } from "./fragment.js";
import { InstantInput } from "./instant-input.js";
import { layoutText } from "./layout-panel.js";
import { formatRange, formatsWithRanges, snowflakeRange, type Range } from "./queries.js";
import { LOCAL_ZONE, type Zone } from "./times.js";

/** The dates are instants, so that a link selects the same IDs in every zone. Defaults are empty. */
export type RangeChoice = Pick<State, "from" | "to" | "kind" | "zone" | "dialect" | "column">;

const ALL_TIME = ["0001-01-01T00:00:00Z", "9999-12-31T23:59:59.999Z"] as const;

const kind = byId("kind", HTMLSelectElement);
kind.append(...formatsWithRanges().map(([name, title]) => new Option(title, name)));
const zone = byId("zone", HTMLSelectElement);
const zoneName = byId("zone-name", HTMLElement);
const from = new InstantInput("from", "From");
const to = new InstantInput("to", "To");
const sqlControls = byId("sql-controls", HTMLElement);
const dialect = byId("dialect", HTMLSelectElement);
const columnName = byId("column", HTMLInputElement);
const bounds = byId("bounds", HTMLElement);
const sql = byId("sql", HTMLElement);

function chosenZone(): Zone {
  return zone.value === "local" ? "local" : "utc";
}

function chosenColumn(): Column {
  return readColumn(columnName.value.trim(), dialect.value as Dialect);
}

function rangeOf(layout: Layout | undefined, start: string, end: string): Range | undefined {
  if (kind.value !== "snowflake") return formatRange(kind.value, chosenColumn, start, end);
  return layout && snowflakeRange(layout, chosenColumn(), start, end);
}

function whyBackwards(start: string, end: string): string | undefined {
  if (start === end) return "From and To are the same, and To is not included. For one day, make To the next day.";
  return new Date(start) > new Date(end) ? "From is after To: swap them." : undefined;
}

/** Why no ID falls between two different instants, which both have this bound. */
function whyEmpty(layout: Layout | undefined, bound: string): string {
  const all = rangeOf(layout, ...ALL_TIME);
  const chosen = kind.value === "snowflake" ? "layout" : "kind of ID";
  if (bound === all?.low) return `These dates are before this ${chosen} begins: check them, and the ${chosen}.`;
  if (bound === all?.high) return `These dates are after this ${chosen} runs out: check them, and the ${chosen}.`;
  return `From and To are within one tick of this ${chosen}, so its IDs can't tell them apart.`;
}

function describeRange(layout: Layout | undefined): Child[] {
  const [start, end] = [from.read(chosenZone()), to.read(chosenZone())];
  const problems = [from.check(chosenZone()), to.check(chosenZone()), start && end && whyBackwards(start, end)];
  const problem = problems.find(Boolean);
  if (problem) return [element("p", "error", problem)];
  if (!start || !end) return [element("p", "hint", "Give two dates to select rows by their IDs alone.")];
  const range = attempt(() => rangeOf(layout, start, end));
  if (range instanceof SnowmintError) return [element("p", "error", range.message)];
  if (!range) return [element("p", "hint", layoutText() ? "Correct the spec above." : "Choose a layout above.")];
  const { low, high, query } = range;
  if (low === high) return [element("p", "error", whyEmpty(layout, low))];
  const unbroken = (instant: string) => element("span", "unbroken", instant);
  return [
    element("p", "hint", "IDs from ", unbroken(start), " until ", unbroken(end)),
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
  const time = attempt(() => timeSql(layout, chosenColumn()));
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
  for (const instant of [from, to]) instant.start(changed);
}
