/** The coloured pictures of an ID's bits and of a layout. */

import type { Anatomy, Widths } from "./anatomy.js";
import { element, type Child } from "./dom.js";

/** How many `.colour-N` classes style.css has. */
const COLOURS = 4;
const WORD_BITS = 64;

interface Field {
  name: string;
  bits: number;
  colour: string;
}

/** Time and sequence have one colour everywhere, so that layouts can be compared at a glance. */
function coloured(widths: Widths): Field[] {
  const isTime = (name: string) => /^time(_low|_mid|_high)?$/.test(name);
  const isSequence = (name: string) => ["sequence", "counter", "clock_seq"].includes(name);
  const others = [...new Set(widths.map(([name]) => name))].filter((name) => !isTime(name) && !isSequence(name));
  return widths.map(([name, bits]) => {
    const colour = isTime(name) ? "time" : isSequence(name) ? "sequence" : others.indexOf(name) % COLOURS;
    return { name, bits, colour: `colour-${colour}` };
  });
}

export function totalBits(widths: Widths): number {
  return widths.reduce((sum, [, bits]) => sum + bits, 0);
}

function withUnused(widths: Widths): Field[] {
  const spare = WORD_BITS - totalBits(widths);
  return [...(spare > 0 ? [{ name: "unused", bits: spare, colour: "unused" }] : []), ...coloured(widths)];
}

function legendEntry({ name, bits, colour }: Field, ...value: Child[]): HTMLElement {
  const width = element("span", "hint", bits === 1 ? "1 bit" : `${bits} bits`);
  return element("li", colour, element("span", "", element("b", "", name), " ", width), ...value);
}

/** The legend says all that the picture does, so a screen reader is spared its digits. */
function figure(picture: HTMLElement, entries: HTMLElement[]): HTMLElement {
  picture.ariaHidden = "true";
  const legend = element("ul", "legend", ...entries);
  legend.ariaLabel = "Fields, from high bits to low";
  return element("div", "diagram", picture, legend);
}

/** Every bit of an ID, and the value of each field. */
export function bitDiagram({ id, widths, opaque, labels }: Anatomy): HTMLElement {
  const total = Math.max(totalBits(widths), WORD_BITS);
  const digits = [...id.toString(2).padStart(total, "0")];
  const grid = element("div", `bits bits-${total}`);
  const entries: HTMLElement[] = [];
  for (const field of withUnused(widths)) {
    const own = digits.splice(0, field.bits);
    for (const [index, digit] of own.entries()) {
      const cell = element("span", field.colour, digit);
      cell.classList.toggle("set", digit === "1");
      cell.classList.toggle("first", index === 0);
      cell.title = field.name;
      grid.append(cell);
    }
    if (field.colour === "unused") continue;
    const value = BigInt(`0b${own.join("")}`);
    const hex = `0x${value.toString(16).padStart(Math.ceil(field.bits / 4), "0")}`;
    const label = Object.hasOwn(labels, field.name) ? ` (${labels[field.name]})` : "";
    entries.push(legendEntry(field, " ", element("code", "", opaque.includes(field.name) ? hex : value + label)));
  }
  return figure(grid, entries);
}

/** The widths of a layout's fields, to scale. */
export function layoutDiagram(widths: Widths): HTMLElement {
  const stretches = withUnused(widths).map(({ bits, colour }) => {
    const stretch = element("span", colour);
    stretch.style.flexGrow = String(bits);
    return stretch;
  });
  const entries = coloured(widths).map((field) => legendEntry(field));
  return figure(element("div", "bar", ...stretches), entries);
}
