/** Choosing a layout, and what it can hold. */

import { Layout, SnowmintError } from "../js/index.js";
import { attempt } from "./attempt.js";
import { layoutDiagram, totalBits } from "./diagram.js";
import { byId, element, factList, type Fact } from "./dom.js";
import type { ChosenLayout } from "./findings.js";
import type { Change } from "./history.js";
import { relativeText, utcDay } from "./times.js";

const SAFE_BITS = 53;
const PRESETS = Layout.presets();

const preset = byId("preset", HTMLSelectElement);
const ownOption = byId("own-spec", HTMLOptionElement);
const spec = byId("spec", HTMLTextAreaElement);
const problem = byId("spec-problem", HTMLElement);
const capacity = byId("capacity", HTMLElement);

/** The last spec that was typed, which the list of presets goes on offering. */
let ownSpec = "";

function fitsNumber(layout: Layout): string {
  const widths = Object.entries(layout.fieldBits);
  if (totalBits(widths) <= SAFE_BITS) return "Yes, always";
  // With time on top, IDs outgrow a number on one day, unless that is further off than the library can count.
  const outgrown = widths[0]?.[0] === "time" && attempt(() => layout.unixMs(1n << BigInt(SAFE_BITS)));
  return `${typeof outgrown === "number" ? `Not from ${utcDay(outgrown)} on` : "No"}: use a bigint or a string`;
}

function capacityFacts(layout: Layout): Fact[] {
  const { idsPerSecond, expiresAt, fieldBits } = layout;
  const ownBits = totalBits(Object.entries(fieldBits).filter(([name]) => name !== "time" && name !== "sequence"));
  const rate = idsPerSecond?.toLocaleString("en", { maximumSignificantDigits: 15 });
  const last = expiresAt?.getTime() ?? Infinity;
  return [
    ["IDs a second", rate ? `${rate} per generator` : "None: it only decodes"],
    ["Generators", (1n << BigInt(ownBits)).toLocaleString("en")],
    ["First date", `${utcDay(layout.unixMs(0n))} UTC`],
    [
      "Last date",
      ...(expiresAt ? [`${utcDay(last)} UTC `, element("span", "hint", relativeText(last))] : [utcDay(last)]),
    ],
    ["Fits a JS number", fitsNumber(layout)],
  ];
}

/** A preset's name, a spec, or nothing. */
export function layoutText(): string {
  return PRESETS.includes(preset.value) ? preset.value : spec.value.trim();
}

function selectFor(text: string): void {
  const isOwn = text !== "" && !PRESETS.includes(text);
  if (isOwn) ownSpec = text;
  ownOption.hidden = ownSpec === "";
  preset.value = isOwn ? ownOption.value : text;
}

export function setLayoutText(text: string): void {
  selectFor(text);
  // The box holds more than any valid spec, so one that is cut short is still refused for its length.
  spec.value = PRESETS.includes(text) ? String(new Layout(text)) : text.slice(0, spec.maxLength);
}

/** Shows the layout's capacity or what is wrong with it, and gives it if it is sound. */
export function showLayout(): ChosenLayout | undefined {
  const text = layoutText();
  const layout = text ? attempt(() => new Layout(text)) : undefined;
  const isRefused = layout instanceof SnowmintError;
  problem.textContent = isRefused ? layout.message : "";
  spec.ariaInvalid = String(isRefused);
  if (!layout || isRefused) {
    const hint = element("p", "hint", "Pick a preset or type a spec to decode by it, and to see how long it lasts.");
    capacity.replaceChildren(...(isRefused ? [] : [hint]));
    return undefined;
  }
  capacity.replaceChildren(layoutDiagram(Object.entries(layout.fieldBits)), factList(capacityFacts(layout)));
  return { layout, preset: PRESETS.includes(text) ? text : undefined };
}

export function startLayoutPanel(changed: (change: Change) => void): void {
  preset.append(...PRESETS.map((name) => new Option(name, name)));
  preset.addEventListener("change", () => {
    setLayoutText(ownOption.selected ? ownSpec : preset.value);
    changed("step");
  });
  spec.addEventListener("input", () => {
    selectFor(spec.value.trim());
    changed("edit");
  });
}
