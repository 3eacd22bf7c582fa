// Runs the cases on stdin in a real page, given the paths of Chromium and of the wasm package's ES module.
import { createRequire } from "node:module";
import { runInPage } from "./site.mjs";

const { chromium } = createRequire(import.meta.url)("playwright-core");
const [executablePath, modulePath] = process.argv.slice(2);

const browser = await chromium.launch({
  executablePath,
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
});
try {
  await runInPage(await browser.newPage({ timezoneId: process.env.TZ }), modulePath);
} finally {
  await browser.close();
}
