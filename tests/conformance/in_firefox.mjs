// As in_chromium.mjs, given the path of Firefox.
import { launchFirefox } from "../harness/firefox.mjs";
import { runInPage } from "./site.mjs";

const [executablePath, modulePath] = process.argv.slice(2);

const browser = await launchFirefox(executablePath);
try {
  const [page] = await browser.pages();
  await runInPage(page, modulePath);
} finally {
  await browser.close();
}
