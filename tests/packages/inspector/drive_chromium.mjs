// Does what each line of stdin asks of a page in Chromium, whose path is the argument, and answers with a line of JSON.
import { createRequire } from "node:module";
import { NOW, TIME_ZONE, answer, watch } from "./answer.mjs";

const { chromium } = createRequire(import.meta.url)("playwright-core");

const browser = await chromium.launch({
  executablePath: process.argv[2],
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
});
const context = await browser.newContext({
  timezoneId: TIME_ZONE,
  permissions: ["clipboard-read", "clipboard-write"],
});
await context.clock.setFixedTime(NOW);
context.setDefaultTimeout(20_000);

const page = await context.newPage();

await answer(browser, {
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
  incidents: watch(page),
});
