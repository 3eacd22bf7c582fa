// Does what each line of stdin asks of a page in Chromium, whose path is the argument, and answers with a line of JSON.
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

const { chromium } = createRequire(import.meta.url)("playwright-core");

const browser = await chromium.launch({
  executablePath: process.argv[2],
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
});
const context = await browser.newContext({
  timezoneId: "America/New_York",
  permissions: ["clipboard-read", "clipboard-write"],
});
// Which readings are plausible depends on the date.
await context.clock.setFixedTime("2026-06-01T00:00:00Z");
context.setDefaultTimeout(20_000);

const page = await context.newPage();
const incidents = [];
page.on("pageerror", (error) => incidents.push(`exception: ${error.message}`));
page.on("console", (message) => message.type() === "error" && incidents.push(`console: ${message.text()}`));
page.on("request", (request) => /^(file|data):/.test(request.url()) || incidents.push(`request: ${request.url()}`));

const commands = {
  async load(url, width) {
    await page.setViewportSize({ width, height: 800 });
    // Else a URL that differs only in its fragment would keep the old document.
    await page.goto("about:blank");
    await page.goto(url);
  },
  on: (selector, method, ...values) => page.locator(selector)[method](...values),
  press: (key) => page.keyboard.press(key),
  evaluate: (expression) => page.evaluate(expression),
  reach: (fragment) => page.waitForURL((url) => url.hash === fragment),
  incidents: () => incidents.splice(0),
};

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
