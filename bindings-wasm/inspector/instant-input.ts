/** A date and a time of day, which is midnight unless it is given. */

import { byId } from "./dom.js";
import { fromWallClock, wallClock, type Zone } from "./times.js";

const TIME_OF_DAY = /^([01]?\d|2[0-3])(?::([0-5]\d)(?::([0-5]\d)(?:\.(\d{1,3}))?)?)?$/;

export class InstantInput {
  readonly #date: HTMLInputElement;
  readonly #time: HTMLInputElement;
  /** The instant that a link gave. When clocks go back, two instants have one date and time of day. */
  #linked = new Date(NaN);

  constructor(id: string) {
    this.#date = byId(id, HTMLInputElement);
    this.#time = byId(`${id}-time`, HTMLInputElement);
  }

  #timeOfDay(): string | undefined {
    const match = TIME_OF_DAY.exec(this.#time.value.trim() || "0");
    if (!match) return undefined;
    const [, hour = "", minute = "00", second = "00", fraction = ""] = match;
    return `${hour.padStart(2, "0")}:${minute}:${second}.${fraction.padEnd(3, "0")}`;
  }

  /** Marks a time of day that can't be read, and says what is wrong with it. */
  check(): string | undefined {
    const isRefused = this.#timeOfDay() === undefined;
    this.#time.ariaInvalid = String(isRefused);
    if (!isRefused) return undefined;
    return `"${this.#time.value}" is not a time of day: write it as 18:30 or 18:30:05, or leave it empty for midnight.`;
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
    this.#linked = new Date(instant);
    const [date = "", time = ""] = wallClock(this.#linked, zone).split("T");
    this.#date.value = date;
    this.#time.value = time.replace(/^00:00:00\.000$|(:00)?\.000$/, "");
  }
}
