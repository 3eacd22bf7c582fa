/** From two dates to the IDs between them. */

import { SnowmintError, objectIdBounds, uuid7Bounds, type Layout } from "../js/index.js";
import { attempt } from "./attempt.js";
import { copyable } from "./clipboard.js";
import { byId, element, factList, type Child } from "./dom.js";
import { InstantInput } from "./instant-input.js";
import { LOCAL_ZONE, type Zone } from "./times.js";

/** The dates are instants, so that a link selects the same IDs in every zone. Defaults are empty. */
export interface RangeChoice {
  from: string;
  to: string;
  kind: string;
  zone: string;
}

interface Bounds {
  low: string;
  high: string;
  query: string;
}

const MAX_BIGINT = (1n << 63n) - 1n;

const kind = byId("kind", HTMLSelectElement);
const zone = byId("zone", HTMLSelectElement);
const zoneName = byId("zone-name", HTMLElement);
const from = new InstantInput("from");
const to = new InstantInput("to");
const output = byId("bounds", HTMLElement);

function chosenZone(): Zone {
  return zone.value === "local" ? "local" : "utc";
}

function snowflakeBounds(layout: Layout, start: string, end: string): Bounds {
  const [low, high] = layout.bounds(start, end);
  // A BIGINT can't hold a bound that is past the layout's years, and every stored ID is below it anyway.
  const query = high > MAX_BIGINT ? `id >= ${low}` : `id >= ${low} AND id < ${high}`;
  return { low: String(low), high: String(high), query };
}

function boundsOf(layout: Layout | undefined, start: string, end: string): Bounds | undefined {
  if (kind.value === "objectid") {
    const [low, high] = objectIdBounds(start, end);
    return { low, high, query: `{ _id: { $gte: ObjectId("${low}"), $lt: ObjectId("${high}") } }` };
  }
  if (kind.value === "uuid7") {
    const [low, high] = uuid7Bounds(start, end);
    return { low, high, query: `id >= '${low}' AND id < '${high}'` };
  }
  return layout && snowflakeBounds(layout, start, end);
}

function describe(layout: Layout | undefined): Child[] {
  const problem = [from.check(), to.check()].find(Boolean);
  if (problem) return [element("p", "error", problem)];
  const [start, end] = [from.read(chosenZone()), to.read(chosenZone())];
  if (!start || !end) return [element("p", "hint", "Give two dates to select rows by their IDs alone.")];
  const bounds = attempt(() => boundsOf(layout, start, end));
  if (bounds instanceof SnowmintError) return [element("p", "error", bounds.message)];
  if (!bounds) return [element("p", "hint", "Choose a Snowflake layout above.")];
  const { low, high, query } = bounds;
  const unbroken = (instant: string) => element("span", "unbroken", instant);
  return [
    element("p", "hint", low === high ? "No ID can be" : "IDs", " from ", unbroken(start), " until ", unbroken(end)),
    factList([
      ["Low", copyable("low bound", low)],
      ["High", copyable("high bound", high)],
      ["Query", copyable("query", query)],
    ]),
  ];
}

export function showRange(layout: Layout | undefined): void {
  zoneName.textContent = chosenZone() === "local" ? `Local time is that of ${LOCAL_ZONE}.` : "";
  output.replaceChildren(...describe(layout));
}

export function rangeChoice(): RangeChoice {
  const unlessDefault = (select: HTMLSelectElement) => (select.selectedIndex > 0 ? select.value : "");
  return { from: from.read(chosenZone()), to: to.read(chosenZone()), kind: unlessDefault(kind), zone: unlessDefault(zone) };
}

export function setRangeChoice(choice: RangeChoice): void {
  const pick = (select: HTMLSelectElement, value: string) => {
    select.value = value;
    select.selectedIndex = Math.max(select.selectedIndex, 0);
  };
  pick(kind, choice.kind);
  pick(zone, choice.zone);
  from.write(choice.from, chosenZone());
  to.write(choice.to, chosenZone());
}

export function startRangePanel(changed: () => void): void {
  byId("range", HTMLElement).addEventListener("input", () => changed());
}
