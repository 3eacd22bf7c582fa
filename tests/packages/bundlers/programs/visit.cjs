// Opens each URL of stdin in the Chromium whose path is given, and answers with the JSON in its <output> element.
const { createInterface } = require("node:readline");
const { chromium } = require("playwright-core");

async function visit(browser, url) {
  const page = await browser.newPage();
  const failure = new Promise((_, reject) => page.on("pageerror", reject));
  const output = page.goto(url).then(() => page.locator("output:not(:empty)").textContent({ timeout: 60_000 }));
  const answer = await Promise.race([output, failure]).catch((error) => JSON.stringify(String(error)));
  await page.close();
  return answer;
}

async function main(executablePath) {
  const browser = await chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
  });
  for await (const url of createInterface({ input: process.stdin })) console.log(await visit(browser, url));
  await browser.close();
}

main(process.argv[2]);
