// Opens a page in headless Chromium, audits it, and acts out scenarios on it:
//   node check.js PAGE.html [SCENARIO[=ARGUMENT]]...
// It prints the page's text, or fails with what is wrong.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { audit } from "./audit.js";
import * as flame from "./flame.js";
import * as grids from "./grids.js";
import * as summary from "./summary.js";

const scenarios = { ...flame, ...grids, ...summary };
const [file, ...wanted] = process.argv.slice(2);
const address = pathToFileURL(file).href;

const browser = await chromium.launch({
  executablePath: process.env.PATH.split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync),
});
const faults = [];

async function open(width, colorScheme) {
  const page = await browser.newPage({ viewport: { width, height: 800 }, colorScheme });
  page.setDefaultTimeout(30_000);
  page.on("console", (message) => faults.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => faults.push(`script: ${error.stack}`));
  page.on(
    "request",
    (request) => request.url() !== address && faults.push(`request: ${request.url()}`),
  );
  await page.goto(address);
  await page.waitForSelector("body[data-ready]");
  return page;
}

try {
  for (const [width, scheme] of [
    [420, "dark"],
    [1280, "light"],
  ]) {
    const page = await open(width, scheme);
    for (const [name, argument] of wanted.map((text) => text.split(/=(.*)/s))) {
      await scenarios[name](page, argument);
    }
    faults.push(...(await audit(page)).map((fault) => `at ${width} px: ${fault}`));
    if (width === 420) {
      // A sheet of A4, printed from the dark theme.
      await page.setViewportSize({ width: 688, height: 1000 });
      await page.emulateMedia({ media: "print" });
      faults.push(...(await audit(page)).map((fault) => `in print: ${fault}`));
    } else {
      console.log(await page.innerText("body"));
    }
    await page.close();
  }
} catch (failure) {
  faults.push(failure.stack);
} finally {
  await browser.close();
}
assert.equal([...new Set(faults)].slice(0, 40).join("\n"), "");
