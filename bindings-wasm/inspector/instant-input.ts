/** A date and a time of day, which is midnight unless it is given. */

import { Layout, SnowmintError } from "../js/index.js";
import { attempt } from "./attempt.js";
import { byId } from "./dom.js";
import { LOCAL_ZONE, fromWallClock, wallClock, type Zone } from "./times.js";

const TIME_OF_DAY = /^([01]?\d|2[0-3])(?::([0-5]\d)(?::([0-5]\d)(?:\.(\d{1,3}))?)?)?$/;

/** By the library's rules, since a Date would take 30 February for a day in March. */
function parseInstant(text: string): Date {
  const milliseconds = new Layout("time:53;tick=1ms;epoch=0001-01-01");
  return new Date(milliseconds.unixMs(milliseconds.bounds(text, text)[0]));
}

export class InstantInput {
  readonly #label: string;
  readonly #date: HTMLInputElement;
  readonly #time: HTMLInputElement;
  /** The instant that a link gave. When clocks go back, two instants have one date and time of day. */
  #linked = new Date(NaN);
  /** Why the link's instant was refused, until a date is entered. */
  #linkProblem: string | undefined;

  constructor(id: string, label: string) {
    this.#label = label;
    this.#date = byId(id, HTMLInputElement);
    this.#time = byId(`${id}-time`, HTMLInputElement);
  }

  start(changed: () => void): void {
    this.#date.addEventListener("input", () => (this.#linkProblem = undefined));
    // Typing a date that doesn't exist leaves the value empty, so there is no input event.
    this.#date.addEventListener("keyup", () => this.#date.value || changed());
  }

  #timeOfDay(): string | undefined {
    const match = TIME_OF_DAY.exec(this.#time.value.trim() || "0");
    if (!match) return undefined;
    const [, hour = "", minute = "00", second = "00", fraction = ""] = match;
    return `${hour.padStart(2, "0")}:${minute}:${second}.${fraction.padEnd(3, "0")}`;
  }

  #dateProblem(): string | undefined {
    if (this.#date.validity.badInput) return "the date is incomplete, or its month has no such day.";
    return this.#date.value.startsWith("0") ? "write the year with four digits." : this.#linkProblem;
  }

  #timeProblem(zone: Zone): string | undefined {
    const [text, timeOfDay] = [this.#time.value.trim(), this.#timeOfDay()];
    if (!timeOfDay) return `"${text}" is not a time of day. Write it as 18:30 or 18:30:05, or leave it empty.`;
    // Where clocks skip midnight, a date alone still means the start of that day.
    if (!text || !this.#date.value) return undefined;
    const isSkipped = !wallClock(new Date(this.read(zone)), zone).endsWith(timeOfDay);
    return isSkipped ? `the clocks of ${LOCAL_ZONE} skip ${text} on that day.` : undefined;
  }

  /** Marks a date or a time of day that can't be used, and says what is wrong with it. */
  check(zone: Zone): string | undefined {
    const [ofDate, ofTime] = [this.#dateProblem(), this.#timeProblem(zone)];
    this.#date.ariaInvalid = String(ofDate !== undefined);
    this.#time.ariaInvalid = String(ofTime !== undefined);
    const problem = ofDate ?? ofTime;
    return problem && `${this.#label}: ${problem}`;
  }

  /** RFC 3339, or empty until there is a date. */
  read(zone: Zone): string {
    const timeOfDay = this.#timeOfDay();
    if (!this.#date.value || !timeOfDay) return "";
    const typed = `${this.#date.value}T${timeOfDay}`;
    const instant = typed === wallClock(this.#linked, zone) ? this.#linked : fromWallClock(typed, zone);
    return instant.toJSON()?.replace(".000Z", "Z") ?? "";
  }

  write(instant: string, zone: Zone): void {
    const linked = instant ? attempt(() => parseInstant(instant)) : new Date(NaN);
    this.#linkProblem = linked instanceof SnowmintError ? `in the link, ${linked.message}` : undefined;
    this.#linked = linked instanceof Date ? linked : new Date(NaN);
    const [date = "", time = ""] = wallClock(this.#linked, zone).split("T");
    this.#date.value = date;
    this.#time.value = time.replace(/^00:00:00\.000$|(:00)?\.000$/, "");
  }
}
