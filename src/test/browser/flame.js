// Scenarios for the flame graph.
import assert from "node:assert/strict";

const boxes = (page) =>
  page.$$eval(".frames button", (all) =>
    all.map((box) => `${box.title.slice(0, 9)} ${box.style.width}`).join("|"),
  );
const focused = (page) => page.evaluate(() => document.activeElement.title);
const until = (page, count) =>
  page.waitForFunction((n) => document.querySelectorAll(".frames button").length === n, count);

async function search(page, text) {
  await page.fill(".flame input", text);
  return page.innerText(".found-count");
}

/** For the profile main;solve 20, main;solve;dot 30, and main;LONG NAME 50. */
export async function flameGraph(page) {
  const solve = page.locator('.frames [title="solve"]');
  const zoomed = "[all] 100%|main 100%|solve 100%|dot 60%";
  await solve.scrollIntoViewIfNeeded();
  const place = await solve.boundingBox();
  for (const box of await page.locator(".frames button").all()) {
    await box.hover();
    assert.deepEqual(await solve.boundingBox(), place, "hovering moves nothing");
  }
  await solve.hover();
  assert.match(await page.innerText(".flame .readout"), /^solve\nAbout 50 samples .*\(50\.0%\)/);

  for (const undo of [() => page.keyboard.press("Escape"), () => page.goBack()]) {
    await solve.click();
    assert.equal(await boxes(page), zoomed);
    await undo();
    await until(page, 5);
  }
  await page.goForward();
  await until(page, 4);
  await page.click(".flame >> text=Show all");

  await page.keyboard.press("Tab");
  assert.equal(await focused(page), "[all]");
  for (const key of ["ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight", "ArrowDown"])
    await page.keyboard.press(key);
  assert.equal(await focused(page), "dot");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Enter");
  assert.equal(await boxes(page), zoomed);
  assert.equal(await focused(page), "solve");
  await page.keyboard.press("Escape");
  await until(page, 5);
  assert.equal(await focused(page), "solve");

  assert.equal(await search(page, "nothing"), "no match");
  assert.equal(await search(page, "  "), "");
  assert.equal(await search(page, " DOT  "), "1 match, 30.0% of the total");
  assert.equal(await page.innerText(".found"), "dot");
  // The audit then judges the contrast of these.
  assert.equal(await page.locator(".dimmed").count(), 4);
}

export async function finds(page, text) {
  assert.match(await search(page, text), /^\d+ match(es)?, [1-9]/);
  await page.keyboard.press("Enter");
  assert.equal(
    await page
      .locator(".found")
      .first()
      .evaluate((box) => box.style.width),
    "100%",
  );
}
