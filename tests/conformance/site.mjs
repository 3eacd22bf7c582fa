// The page in which a browser runs the cases.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createInterface } from "node:readline";

/** Runs each line of cases on stdin in `page`, which is Playwright's or Puppeteer's, and prints their outcomes. */
export async function runInPage(page, modulePath) {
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
  try {
    const inPage = async (cases) => (await import("/runner.mjs")).runCases(await import("/snowmint.mjs"), cases);
    for await (const cases of createInterface({ input: process.stdin })) {
      await page.goto(`http://127.0.0.1:${server.address().port}/`);
      console.log(await page.evaluate(inPage, cases));
    }
  } finally {
    server.close();
  }
}
