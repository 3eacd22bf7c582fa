// Starts the system's Firefox for a test. Playwright drives only its own patched build, so this uses Puppeteer.
import { createRequire } from "node:module";

const puppeteer = createRequire(import.meta.url)("puppeteer-core");

// Puppeteer's profile already turns off updates and telemetry. With no names looked up, the rest can't call out either.
const NO_BACKGROUND_NETWORKING = {
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.proxy.type": 0,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "dom.push.connection.enabled": false,
};

/** A headless Puppeteer `Browser`, for files and for pages on 127.0.0.1. `preferences` are those of about:config. */
export function launchFirefox(executablePath, { timeZone, preferences } = {}) {
  return puppeteer.launch({
    browser: "firefox",
    executablePath,
    env: { ...process.env, ...(timeZone && { TZ: timeZone }) },
    extraPrefsFirefox: { ...NO_BACKGROUND_NETWORKING, ...preferences },
    timeout: 120_000,
  });
}
