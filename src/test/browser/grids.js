// Scenarios for the timeline and the matrices.
import assert from "node:assert/strict";

const viewOf = (cells) => cells.getAttribute("data-view");
const spansOf = async (cells) =>
  (await viewOf(cells)).split(",").map((span) => span.split("+").map(Number));

/** Moves the pointer to shares of the cells' width and height. */
async function point(cells, across, down) {
  await cells.scrollIntoViewIfNeeded();
  const box = await cells.boundingBox();
  await cells.page().mouse.move(box.x + across * box.width, box.y + down * box.height);
}

const until = (cells, view) => cells.and(cells.page().locator(`[data-view="${view}"]`)).waitFor();

/** Zooms by dragging, by keys and by a button, and undoes each. */
export async function zooms(page, figure) {
  const cells = page.locator(`${figure} .cells`);
  const whole = await viewOf(cells);
  const [[, length]] = await spansOf(cells);
  const picture = () => cells.locator("canvas").evaluate((canvas) => canvas.toDataURL());
  const before = await picture();

  await point(cells, 0.25, 0.5);
  const height = await page.evaluate(() => document.body.scrollHeight);
  await page.mouse.down();
  await point(cells, 0.5, 0.5);
  assert.equal(
    await page.evaluate(() => document.body.scrollHeight),
    height,
    "pointing moves nothing",
  );
  await page.mouse.up();
  const [[from, shown]] = await spansOf(cells);
  assert.ok(
    Math.abs(from / length - 0.25) < 0.03 && Math.abs(shown / length - 0.25) < 0.04,
    `${from}+${shown} is the second quarter`,
  );
  assert.notEqual(await picture(), before);
  const dragged = await viewOf(cells);

  await cells.press("+");
  assert.ok((await spansOf(cells))[0][1] < shown);
  await page.keyboard.press("Escape");
  await until(cells, dragged);
  await page.goBack();
  await until(cells, whole);
  assert.equal(await picture(), before);

  await page.click(`${figure} >> text=Zoom in`);
  assert.notEqual(await viewOf(cells), whole);
  const zoomed = await viewOf(cells);
  await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  if (figure === ".timeline") await page.keyboard.press("Escape");
  await page.waitForTimeout(100);
  assert.equal(await viewOf(cells), zoomed, "Escape leaves what is out of sight");
  await cells.press("ArrowRight");
  const first = await page.innerText(`${figure} .readout`);
  await cells.press("ArrowRight");
  assert.notEqual(await page.innerText(`${figure} .readout`), first);
  await page.click(`${figure} >> text=Show all`);
  assert.equal(await viewOf(cells), whole);
}

/** The argument is a figure, the shares across and down, and a pattern for what it says there. */
export async function reads(page, argument) {
  const [figure, across, down, pattern] = argument.split("|");
  await point(page.locator(`${figure} .cells`), Number(across), Number(down));
  assert.match(await page.innerText(`${figure} .readout`), new RegExp(pattern));
}

export async function goesToRank(page, rank) {
  await page.fill(".timeline input", rank);
  await page.keyboard.press("Enter");
  assert.match(await page.innerText(".timeline .readout"), new RegExp(`^Rank ${rank},`));
}

/** Each colour of the comparison's efficiencies is that of its time. */
export async function coloursAgree(page) {
  const colour = (name) =>
    page
      .locator(`.legend li:has(b:text-is("${name}")) .key`)
      .evaluate((key) => getComputedStyle(key).backgroundColor);
  assert.equal(await colour("Load balance"), await colour("Uneven work"));
  assert.equal(await colour("Computation scalability"), await colour("Useful work"));
  assert.notEqual(await colour("Load balance"), await colour("Useful work"));
  assert.ok(
    (await page.locator("#scaling svg").first().locator("text[text-anchor=end]").count()) >= 5,
    "ticks of the speedup",
  );
}
