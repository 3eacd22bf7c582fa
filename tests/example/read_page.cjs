// Uses the guestbook in Chromium as a reader in New York would, and prints what the table showed after each step.
const { chromium } = require("playwright-core");

const [executablePath, url, plan] = process.argv.slice(2);
const { filters, note } = JSON.parse(plan);

async function read(page) {
  await page.waitForSelector("table[aria-busy=false]");
  return page.$$eval("tbody tr", (rows) =>
    rows.map(({ cells }) => ({
      time: cells[0].firstChild.dateTime,
      shown: cells[0].textContent,
      text: cells[1].textContent,
      id: cells[3].textContent,
    })),
  );
}

async function main() {
  const browser = await chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
  });
  try {
    const page = await browser.newPage({ timezoneId: "America/New_York", locale: "en-US" });
    const seen = { errors: [], filtered: [] };
    page.on("pageerror", (error) => seen.errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && seen.errors.push(message.text()));
    const press = async (name) => {
      await page.getByRole("button", { name }).click();
      return read(page);
    };

    await page.goto(url);
    seen.newest = [...(await read(page)), ...(await press("Older notes"))];
    for (const [from, through] of filters) {
      await page.fill("#from", from);
      await page.fill("#through", through);
      seen.filtered.push(await press("Filter"));
    }
    await page.fill("#text", note);
    [seen.signed] = await press("Sign");
    console.log(JSON.stringify(seen));
  } finally {
    await browser.close();
  }
}

main();
