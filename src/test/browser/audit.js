// What must hold of every page, at every width.
import axe from "axe-core";

/** Runs in the page. */
function layoutFaults() {
  const faults = [];
  const all = (selector) =>
    [...document.querySelectorAll(selector)].filter((any) => any.checkVisibility());
  const report = (what, element) => faults.push(`${what}: ${element.textContent.slice(0, 60)}`);

  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
  if (document.querySelector("img")) faults.push("a user's markup has become an element");
  if (
    /NaN|Infinity|undefined/.test(
      all(".readout, .figures, td, h2, p").map((any) => any.textContent) +
        all("svg").map((svg) => svg.outerHTML),
    )
  ) {
    faults.push("a figure is no number");
  }

  for (const table of all(".table")) {
    const mayScroll = table.querySelector(".grid") && !matchMedia("print").matches;
    if (!mayScroll && table.scrollWidth > table.clientWidth + 1)
      report("a table is cut off", table);
  }
  for (const readout of all(".readout")) {
    if (readout.scrollHeight > readout.clientHeight + 1) report("a readout is cut off", readout);
  }

  for (const figure of all("svg, .along, .down")) {
    const labels = [...figure.querySelectorAll("text, span")].filter(
      (label) => label.getBoundingClientRect().width > 0,
    );
    const boxes = labels.map((label) => label.getBoundingClientRect());
    boxes.forEach((box, i) => {
      if (box.height < 12) report("a label is too small", labels[i]);
      if (box.left < 0 || box.right > innerWidth) report("a label is off the screen", labels[i]);
      const meets = (other) =>
        box.left < other.right &&
        other.left < box.right &&
        box.top + 2 < other.bottom &&
        other.top + 2 < box.bottom;
      if (boxes.slice(0, i).some(meets)) report("labels overlap", labels[i]);
    });
  }

  const range = document.createRange();
  for (const cell of all("td, th, td small, th small")) {
    for (const text of [...cell.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE)) {
      for (const word of text.data.matchAll(/\w{2,}/g)) {
        range.setStart(text, word.index);
        range.setEnd(text, word.index + word[0].length);
        if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1)
          report("a word is broken", cell);
      }
    }
  }
  return faults;
}

/** Runs in the page. */
function unexplainedTerms() {
  const plain = /^(Ranks|Function|Region|Fact|Value|Benchmark|Size|Factor|What changed|\[\d+\])$/;
  const lacking = [
    ...[
      ...document.querySelectorAll(
        "th, #calls td:first-child, #factors td:first-child, .figures dd",
      ),
    ].filter((term) => !term.querySelector("small") && !plain.test(term.textContent)),
    ...[...document.querySelectorAll("section > h2")].filter(
      (heading) => !heading.nextElementSibling.matches(".explanation"),
    ),
  ];
  return lacking.map((term) => `not explained: ${term.textContent}`);
}

/** The faults of a page as it is now, with everything unfolded. */
export async function audit(page) {
  for (const summary of await page.locator("details:not([open]) > summary").elementHandles()) {
    await summary.click();
  }
  await page.evaluate(axe.source);
  // Loading styles again is a request, and the page has none from elsewhere.
  const { violations } = await page.evaluate(() =>
    window.axe.run({ preload: false, resultTypes: ["violations"] }),
  );
  return [
    ...(await page.evaluate(layoutFaults)),
    ...(await page.evaluate(unexplainedTerms)),
    ...violations
      .filter((violation) => ["serious", "critical"].includes(violation.impact))
      .map(
        (violation) =>
          `axe: ${violation.id} in ${violation.nodes[0].html.slice(0, 120)}: ${violation.nodes[0].failureSummary}`,
      ),
  ];
}
