// The commands of drive_chromium.mjs in Firefox, whose path is the argument. Selectors are plain CSS.
import { launchFirefox } from "../../harness/firefox.mjs";
import { NOW, TIME_ZONE, answer, watch } from "./answer.mjs";

const browser = await launchFirefox(process.argv[2], {
  timeZone: TIME_ZONE,
  // Else reading the clipboard waits for a click on a menu.
  preferences: { "dom.events.testing.asyncClipboard": true },
});
const page = await browser.newPage();
page.setDefaultTimeout(20_000);
await page.evaluateOnNewDocument((now) => {
  Date.now = () => now;
  globalThis.Date = new Proxy(Date, { construct: (Real, values) => new Real(...(values.length ? values : [now])) });
}, Date.parse(NOW));

// The methods of Playwright's `Locator` that the tests in both browsers use.
const methods = {
  click: (selector) => page.click(selector),
  fill: (selector, text) =>
    page.$eval(
      selector,
      (control, value) => void Object.assign(control, { value }).dispatchEvent(new Event("input", { bubbles: true })),
      text,
    ),
  pressSequentially: (selector, text) => page.type(selector, text),
  selectOption: (selector, value) => page.select(selector, value),
  count: (selector) => page.$$eval(selector, (all) => all.length),
  inputValue: (selector) => page.$eval(selector, (control) => control.value),
  textContent: (selector) => page.$eval(selector, (found) => found.textContent),
  allTextContents: (selector) => page.$$eval(selector, (all) => all.map((found) => found.textContent)),
};

await answer(browser, {
  async load(url, width) {
    await page.setViewport({ width, height: 800 });
    // Else a URL that differs only in its fragment would keep the old document.
    await page.goto("about:blank");
    await page.goto(url);
  },
  on: (selector, method, ...values) => methods[method](selector, ...values),
  evaluate: (expression) => page.evaluate(expression),
  incidents: watch(page),
});
