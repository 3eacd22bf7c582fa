// What the two browsers' drivers share.
import { createInterface } from "node:readline";

export const TIME_ZONE = "America/New_York";
// Which readings are plausible depends on the date.
export const NOW = "2026-06-01T00:00:00Z";

/** Collects what no test may cause: an exception, a logged error, or a request for anything but the page itself. */
export function watch(page) {
  const incidents = [];
  const isOwn = (request) => request.isNavigationRequest() || /^(file|data):/.test(request.url());
  page.on("pageerror", (error) => incidents.push(`exception: ${error.message}`));
  page.on("console", (message) => message.type() === "error" && incidents.push(`console: ${message.text()}`));
  page.on("request", (request) => isOwn(request) || incidents.push(`request: ${request.url()}`));
  return () => incidents.splice(0);
}

/** Runs the command on each line of stdin, answers with a line of JSON, and closes the browser at the end. */
export async function answer(browser, commands) {
  try {
    for await (const line of createInterface({ input: process.stdin })) {
      const [name, ...values] = JSON.parse(line);
      try {
        console.log(JSON.stringify({ value: await commands[name](...values) }));
      } catch (error) {
        console.log(JSON.stringify({ error: error.message }));
      }
    }
  } finally {
    await browser.close();
  }
}
