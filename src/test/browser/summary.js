// Scenarios for a run's first screen.
import assert from "node:assert/strict";

const NANOS = { ns: 1, us: 1e3, ms: 1e6, s: 1e9 };

function nanosIn(text) {
  const [, amount, unit] = text.match(/([\d.,]+)\s(ns|us|ms|s)\b/);
  return Number(amount.replaceAll(",", "")) * NANOS[unit];
}

/** The first finding and its remedy need no scrolling, and each of its links leads somewhere. */
export async function firstScreen(page) {
  await page.evaluate(() => scrollTo(0, 0));
  const remedy = await page.locator(".lead p").first().boundingBox();
  assert.ok(remedy.y + remedy.height < page.viewportSize().height);
  const links = await page.locator(".lead a").all();
  assert.ok(links.length > 0);
  for (const link of links) {
    await link.click();
    const target = await page.locator(":target").boundingBox();
    assert.ok(target.y > -1 && target.y < page.viewportSize().height, await link.innerText());
  }
}

/** Of a run with uneven work and a profile. Each figure is rounded to three digits. */
export async function figuresAgree(page) {
  const loss = nanosIn(await page.innerText(".lead h2"));
  assert.equal(nanosIn((await page.innerText(".lead p >> nth=0")).split("save up to")[1]), loss);
  const rows = page.locator('#balancing tbody tr:has(td:text-is("uneven-work")) td:nth-child(2)');
  const savings = (await rows.allTextContents()).map(nanosIn);
  assert.equal(
    nanosIn((await page.innerText(".lead .evidence")).split("would save")[1]),
    savings[0],
  );
  assert.ok(savings.reduce((a, b) => a + b) <= 1.01 * loss, `${savings} are within ${loss}`);

  const inMpi = nanosIn(await page.innerText('.figures div:has(dt:text-is("In MPI")) b'));
  const calls = (await page.locator('#calls td[data-label="Time"]').allTextContents()).map(nanosIn);
  const [, afterEnd] = (await page.innerText("#calls .explanation")).split("and waits");
  const sum = calls.reduce((a, b) => a + b, afterEnd ? nanosIn(afterEnd) : 0);
  assert.ok(Math.abs(sum / inMpi - 1) < 0.02, `${sum} is ${inMpi}`);
  assert.ok(loss <= 1.01 * inMpi);
}

/** Only so many of the MPI functions show before a click. */
export async function foldsCalls(page, most) {
  const shown = () => page.locator("#calls tbody tr:visible").count();
  const before = await shown();
  assert.ok(before > 0 && before <= Number(most), `${before} rows`);
  await page.press("#calls summary", "Enter");
  assert.ok((await shown()) > before);
}
