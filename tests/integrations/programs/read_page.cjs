// Uses the guestbook in Chromium as a reader in New York would, and prints what the page showed in each scene.
const { chromium } = require("playwright-core");

const [executablePath, url, plan] = process.argv.slice(2);
const { filters, note, screenshot } = JSON.parse(plan);
const DAY = "?from=2026-01-15&through=2026-01-15";

async function read(page) {
  await page.waitForSelector("table[aria-busy=false]", { state: "attached" });
  return page.evaluate(() => {
    const texts = (selector) => [...document.querySelectorAll(selector)].map((e) => e.textContent).filter(Boolean);
    const value = (id) => document.getElementById(id).value;
    const rows = [...document.querySelectorAll("tbody tr")].map(({ cells }) => ({
      time: cells[0].querySelector("time").dateTime,
      link: cells[0].querySelector("a").getAttribute("href"),
      shown: cells[0].textContent,
      text: cells[1].textContent,
      id: cells[3].textContent,
    }));
    return {
      rows,
      alerts: texts("[role=alert]"),
      statuses: texts("[role=status]"),
      pager: texts("nav a:not([hidden])"),
      draft: value("text"),
      dates: [value("from"), value("through")],
      query: location.search,
      scrolled: scrollY,
    };
  });
}

async function open(page, query = "") {
  await page.goto(url + query);
  return read(page);
}

async function click(page, selector) {
  await page.click(selector);
  return read(page);
}

async function choose(page, from, through) {
  await page.fill("#from", from);
  await page.fill("#through", through);
  await page.click("#filter button");
}

async function filter(page, from, through) {
  await choose(page, from, through);
  return read(page);
}

async function back(page) {
  await page.evaluate(() => new Promise((resolve) => (addEventListener("popstate", () => resolve()), history.back())));
  return read(page);
}

async function afterSave(page) {
  await page.waitForSelector("#sign:enabled");
  return read(page);
}

async function sign(page, text) {
  await page.fill("#text", text);
  await page.click("#sign");
  return afterSave(page);
}

/** Keeps matching requests from the server until the function that it returns is called. */
async function hold(page, pattern) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(pattern, (route) => released.then(() => route.continue()));
  return release;
}

const SAVE = /\/notes$/;
const LIST = /\/notes\?/;

// Those that write come last, so that the others see only the notes that the test made.
const scenes = {
  async newest(page) {
    return [...(await open(page)).rows, ...(await click(page, "#older")).rows];
  },
  async filtered(page) {
    await open(page, DAY);
    const views = [];
    for (const dates of filters) views.push((await filter(page, ...dates)).rows);
    return views;
  },
  async reversed(page) {
    await open(page, DAY);
    const views = [await filter(page, "2026-01-16", "2026-01-14"), await filter(page, "2026-01-16", "2026-01-15")];
    return [...views, await filter(page, "2026-01-15", "2026-01-15")];
  },
  async slowList(page) {
    await open(page, DAY);
    const release = await hold(page, /\?end=/);
    const sent = page.waitForRequest(/\?end=/);
    await choose(page, "", "2026-01-14");
    const slow = await sent;
    await filter(page, "2026-01-16", "2026-01-16");
    release();
    await (await slow.response())?.finished();
    await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 100)));
    return read(page);
  },
  async history(page) {
    await open(page, DAY);
    await filter(page, "2026-01-16", "2026-01-16");
    await page.reload();
    return { reloaded: await read(page), back: await back(page) };
  },
  async paging(page) {
    const views = [await open(page, "?from=2026-02-01&through=2026-02-02")];
    await page.fill("#text", "half written");
    for (const link of ["#older", "#older", "#newer", "#newer"]) views.push(await click(page, link));
    return { views, back: await back(page), hundred: await filter(page, "2026-02-01", "2026-02-01") };
  },
  async link(page) {
    await open(page, DAY);
    const followed = await click(page, "tbody a");
    await page.reload();
    return [followed, await read(page)];
  },
  async badCursor(page) {
    return open(page, "?before=note_7");
  },
  async badLink(page) {
    return [await open(page, "?note=note_7"), await click(page, "#all")];
  },
  async oldNews(page) {
    await open(page, DAY);
    const views = [await sign(page, "news"), await filter(page, "2026-01-15", "2026-01-15"), await sign(page, "news")];
    await page.fill("#text", "more");
    return [...views, await read(page)];
  },
  async hung(page) {
    await open(page, DAY);
    await page.route(/\/notes/, () => {});
    // The page's time runs out when the test says so.
    await page.evaluate(() => {
      window.timer = new AbortController();
      AbortSignal.timeout = () => window.timer.signal;
    });
    await page.fill("#text", "hung");
    await page.click("#sign");
    await choose(page, "2026-01-16", "2026-01-16");
    const waiting = await page.locator("[role=status]").allTextContents();
    await page.evaluate(() => window.timer.abort());
    return { waiting, after: await afterSave(page) };
  },
  async refused(page) {
    await open(page, DAY);
    await page.focus("#text");
    await page.keyboard.insertText("L".repeat(281));
    await page.click("#sign");
    return { long: await afterSave(page), blank: await sign(page, "   "), full: await sign(page, "🌨".repeat(280)) };
  },
  async failedSave(page) {
    await open(page, DAY);
    await page.route(SAVE, (route) => route.abort());
    const view = await sign(page, "unsent");
    const style = await page.$eval("#unsaved", (alert) => {
      const { color, fontWeight } = getComputedStyle(alert);
      return { color, fontWeight };
    });
    await page.unroute(SAVE);
    await page.click("#sign");
    return { view, style, retried: await afterSave(page) };
  },
  async failedList(page) {
    await open(page, DAY);
    await page.route(LIST, (route) => route.abort());
    return sign(page, "unlisted");
  },
  async slowSave(page) {
    await open(page, DAY);
    const release = await hold(page, SAVE);
    await page.fill("#text", "only once");
    await page.dblclick("#sign");
    await page.press("#text", "Enter");
    await page.fill("#text", "only once more");
    await filter(page, "2026-01-16", "2026-01-16");
    release();
    return afterSave(page);
  },
  async slowScript(page) {
    const release = await hold(page, /main\.js$/);
    await page.goto(url, { waitUntil: "commit" });
    await page.fill("#text", "early");
    await page.press("#text", "Enter");
    await page.fill("#from", "2026-01-15");
    await page.press("#from", "Enter");
    release();
    return read(page);
  },
  async phone(page) {
    await page.setViewportSize({ width: 390, height: 844 });
    await open(page, DAY);
    await sign(page, "W".repeat(280));
    const signed = await sign(page, note);
    await page.screenshot({ path: screenshot });
    const edges = await page.$$eval("html, td, input, button", (elements) =>
      elements.map((element) => element.getBoundingClientRect().left + element.scrollWidth),
    );
    return { signed, right: Math.max(...edges), idShown: await page.isVisible("tbody tr:first-child td:last-child") };
  },
};

async function main() {
  const browser = await chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
  });
  try {
    const page = await browser.newPage({ timezoneId: "America/New_York", locale: "en-US" });
    const seen = { errors: [] };
    page.on("pageerror", (error) => seen.errors.push(error.message));
    page.on("console", (message) => {
      // Some scenes make a request to /notes fail, or follow a bad link, which Chromium logs.
      const expected = /\/notes|\?note=/.test(message.location().url);
      if (message.type() === "error" && !expected) seen.errors.push(message.text());
    });
    for (const [name, scene] of Object.entries(scenes)) {
      seen[name] = await scene(page);
      await page.unrouteAll();
    }
    console.log(JSON.stringify(seen));
  } finally {
    await browser.close();
  }
}

main();
