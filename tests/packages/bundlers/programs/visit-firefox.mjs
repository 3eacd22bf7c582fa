// As visit.cjs, given the path of Firefox.
import { createInterface } from "node:readline";
import { launchFirefox } from "../../../harness/firefox.mjs";

// Firefox reports a breach of a policy as an error, even when the page has caught it.
const isViolation = (error) => error.message.startsWith("Content-Security-Policy");

async function visit(page, url) {
  const failure = new Promise((_, reject) => page.on("pageerror", (error) => isViolation(error) || reject(error)));
  const output = page
    .goto(url)
    .then(() => page.waitForSelector("output:not(:empty)", { timeout: 60_000 }))
    .then((element) => element.evaluate(({ textContent }) => textContent));
  const answer = await Promise.race([output, failure]).catch((error) => JSON.stringify(String(error)));
  page.removeAllListeners("pageerror");
  await page.goto("about:blank");
  return answer;
}

// A new tab or process for each page would take longer than the page does. A port may be used again, so nothing is cached.
const preferences = {
  "fission.autostart": false,
  "browser.cache.disk.enable": false,
  "browser.cache.memory.enable": false,
};
const browser = await launchFirefox(process.argv[2], { preferences });
const [page] = await browser.pages();
for await (const url of createInterface({ input: process.stdin })) console.log(await visit(page, url));
await browser.close();
