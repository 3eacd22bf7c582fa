// Runs the cases on stdin in a real page, given the paths of Chromium and of the wasm package's ES module.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { text } from "node:stream/consumers";

const { chromium } = createRequire(import.meta.url)("playwright-core");
const [executablePath, modulePath] = process.argv.slice(2);

// Nothing else is served, which shows that the module is self-contained.
const site = {
  "/": ["text/html", "<!doctype html><title>snowmint conformance</title>"],
  "/snowmint.mjs": ["text/javascript", readFileSync(modulePath)],
  "/runner.mjs": ["text/javascript", readFileSync(new URL("runner.mjs", import.meta.url))],
};
const server = createServer((request, response) => {
  const [type, body] = site[request.url] ?? ["text/plain"];
  response.writeHead(body ? 200 : 404, { "content-type": type }).end(body);
});
await once(server.listen(0, "127.0.0.1"), "listening");

const browser = await chromium.launch({
  executablePath,
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
});
try {
  const page = await browser.newPage({ timezoneId: process.env.TZ });
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  const inPage = async (cases) => (await import("/runner.mjs")).runCases(await import("/snowmint.mjs"), cases);
  console.log(await page.evaluate(inPage, await text(process.stdin)));
} finally {
  await browser.close();
  server.close();
}
