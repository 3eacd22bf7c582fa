/** Choosing a layout, and what it can hold. */

import { Layout, SnowmintError } from "../js/index.js";
import { attempt } from "./attempt.js";
import { layoutDiagram, totalBits } from "./diagram.js";
import { byId, element, factList, type Child, type Fact } from "./dom.js";
import type { ChosenLayout } from "./findings.js";
import { followEdits, type Change } from "./history.js";
import { relativeText, utcDay } from "./times.js";

const SAFE_BITS = 53;
const PRESETS = Layout.presets();

const preset = byId("preset", HTMLSelectElement);
const spec = byId("spec", HTMLTextAreaElement);
const problem = byId("spec-problem", HTMLElement);
const capacity = byId("capacity", HTMLElement);

/** The specs that were typed or linked to, which the list of presets goes on offering. */
const ownOptions: HTMLOptionElement[] = [];
/** The one that typing changes. Typing over all of it, or in a preset's spec, starts another. */
let edited: HTMLOptionElement | undefined;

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
  const generators: Fact = ["Generators", (1n << BigInt(ownBits)).toLocaleString("en")];
  return [
    ["IDs a second", rate ? `${rate} per generator` : "None: it only decodes"],
    ...(rate ? [generators] : []),
    ["First date", `${utcDay(layout.unixMs(0n))} UTC`],
    [
      "Last date",
      ...(expiresAt ? [`${utcDay(last)} UTC `, element("span", "hint", relativeText(last))] : [utcDay(last)]),
    ],
    ["Fits a JS number", fitsNumber(layout)],
  ];
}

/** A spec with `seq:12` is valid, but seldom what was meant. */
function sequenceWarning({ fieldBits }: Layout): Child[] {
  if (Object.hasOwn(fieldBits, "sequence")) return [];
  const last = Object.keys(fieldBits).at(-1);
  const advice = last === "time" ? "Add one after time." : `If ${last} counts the IDs of a tick, call it sequence.`;
  return [element("p", "warning", `No field is named sequence, so this layout can't make IDs. ${advice}`)];
}

/** A preset's name, a spec, or nothing. */
export function layoutText(): string {
  return PRESETS.includes(preset.value) ? preset.value : spec.value.trim();
}

function addOwnOption(): HTMLOptionElement {
  const count = ownOptions.length + 1;
  const option = new Option(count === 1 ? "Your own spec" : `Your own spec ${count}`);
  ownOptions.push(option);
  preset.add(option, count);
  return option;
}

function selectFor(text: string): void {
  if (text === "" || PRESETS.includes(text)) {
    edited = undefined;
  } else {
    edited ??= ownOptions.find(({ value }) => value === text) ?? addOwnOption();
    edited.value = text;
  }
  preset.value = text;
}

export function setLayoutText(text: string): void {
  edited = undefined;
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
  const isPreset = PRESETS.includes(text);
  capacity.replaceChildren(
    ...(isPreset ? [] : sequenceWarning(layout)),
    layoutDiagram(Object.entries(layout.fieldBits)),
    factList(capacityFacts(layout)),
  );
  return { layout, preset: isPreset ? text : undefined };
}

export function startLayoutPanel(changed: (change: Change) => void): void {
  preset.append(...PRESETS.map((name) => new Option(name, name)));
  preset.addEventListener("change", () => {
    setLayoutText(preset.value);
    changed("step");
  });
  spec.addEventListener("beforeinput", () => {
    if (spec.selectionEnd - spec.selectionStart >= spec.value.trim().length) edited = undefined;
  });
  followEdits(spec, (change) => {
    selectFor(spec.value.trim());
    changed(change);
  });
}
