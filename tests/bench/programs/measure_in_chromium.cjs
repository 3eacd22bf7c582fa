// Measures the JavaScript expressions of the job on stdin, in a page that has snowmint-wasm and its peer.
const { once } = require("node:events");
const { readFileSync } = require("node:fs");
const { createServer } = require("node:http");
const { join } = require("node:path");
const { chromium } = require("playwright-core");
const measure = require("./loops.cjs");

const job = JSON.parse(readFileSync(0, "utf8"));
const modules = {
  "/snowmint": readFileSync(join(require.resolve("snowmint-wasm"), "../index.mjs")),
  "/@sapphire/snowflake": readFileSync(join(require.resolve("@sapphire/snowflake"), "../../esm/index.mjs")),
};

const server = createServer(({ url }, response) => {
  response.writeHead(200, {
    "Content-Type": url in modules ? "text/javascript" : "text/html",
    // An isolated page's timer has steps of 5 µs rather than 100.
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Embedder-Policy": "require-corp",
  });
  response.end(modules[url] ?? "<!doctype html>");
});

async function main() {
  const browser = await chromium.launch({
    executablePath: job.chromium,
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
  });
  try {
    await once(server.listen(0, "127.0.0.1"), "listening");
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    const samples = await page.evaluate(`(async () => {
      const loaded = {};
      for (const path of ${JSON.stringify(Object.keys(modules))}) loaded[path.slice(1)] = await import(path);
      return (${measure})(${JSON.stringify(job)}, (name) => loaded[name]);
    })()`);
    console.log(JSON.stringify(samples));
  } finally {
    await browser.close();
    server.close();
  }
}

main();
