/** Writing times for people, and for date inputs. */

export type Zone = "utc" | "local";

export const LOCAL_ZONE = new Intl.DateTimeFormat().resolvedOptions().timeZone;

const RELATIVE = new Intl.RelativeTimeFormat("en");
const UNITS = [
  ["year", 31_556_952_000],
  ["month", 2_629_746_000],
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

/** A Date writes the year 10736 as +010736. */
export function plainYear(text: string): string {
  return text.replace(/^\+0*/, "");
}

/** RFC 3339, or a remark for the times that a wide layout reaches and a Date doesn't. */
export function utcText(unixMs: number): string {
  return plainYear(new Date(unixMs).toJSON() ?? "beyond the year 275760");
}

export function utcDay(unixMs: number): string {
  return utcText(unixMs).replace(/T.*/, "");
}

/** What a clock in the zone shows, as a date, a T and a time of day. Empty for an invalid Date. */
export function wallClock(time: Date, zone: Zone): string {
  const aheadMinutes = zone === "local" ? -time.getTimezoneOffset() : 0;
  return new Date(time.getTime() + aheadMinutes * 60_000).toJSON()?.replace(/Z$/, "") ?? "";
}

export function fromWallClock(text: string, zone: Zone): Date {
  return new Date(zone === "utc" ? `${text}Z` : text);
}

/** RFC 3339 with the offset that the local zone had then. */
export function localText(time: Date): string {
  const ahead = -time.getTimezoneOffset();
  const parts = [Math.abs(ahead) / 60, Math.abs(ahead) % 60].map((part) => String(Math.floor(part)).padStart(2, "0"));
  return `${plainYear(wallClock(time, "local"))}${ahead < 0 ? "-" : "+"}${parts.join(":")}`;
}

/** Such as "3 years ago". */
export function relativeText(unixMs: number): string {
  const gap = unixMs - Date.now();
  const [unit, size] = UNITS.find(([, ms]) => Math.abs(gap) >= ms) ?? ["second", 1_000];
  return RELATIVE.format(Math.trunc(gap / size), unit);
}
