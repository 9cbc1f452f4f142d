// Keeps each zoom in the browser's history, so that Back undoes it. Escape undoes one in sight.

/**
 * @typedef {number[]} View
 * @typedef {{zooms: [string, View][], isZoom: boolean}} Entry `isZoom` if going back undoes the last
 */

/** @type {Map<string, (view: View | undefined) => void>} */
const drawers = new Map();

/** @type {Map<string, Element>} */
const elements = new Map();

/** @type {Entry} */
let entry = history.state ?? { zooms: [], isZoom: false };
let isGoingBack = false;

/** @type {(name: string) => View | undefined} */
const viewOf = (name) => entry.zooms.findLast(([any]) => any === name)?.[1];

/** @param {Entry} next */
function enter(next) {
  const before = new Map([...drawers.keys()].map((name) => [name, String(viewOf(name))]));
  entry = next;
  for (const [name, draw] of drawers) {
    if (String(viewOf(name)) !== before.get(name)) draw(viewOf(name));
  }
}

/**
 * Draws a figure now, and whenever its zoom changes.
 * @param {string} name
 * @param {Element} element
 * @param {(view: View | undefined) => void} draw gets nothing for the whole figure
 * @returns {(view: View, replaces?: boolean) => void} zooms; a step that replaces is not undone alone
 */
export function zoomable(name, element, draw) {
  elements.set(name, element);
  drawers.set(name, draw);
  draw(viewOf(name));
  return (view, replaces = false) => {
    const merges = replaces && entry.zooms.at(-1)?.[0] === name;
    const zooms = merges ? entry.zooms.slice(0, -1) : entry.zooms;
    enter({ zooms: [...zooms, [name, view]], isZoom: merges ? entry.isZoom : true });
    if (merges) history.replaceState(entry, "");
    else history.pushState(entry, "");
  };
}

history.replaceState(entry, "");

addEventListener("popstate", (event) => {
  isGoingBack = false;
  // A link within the page makes an entry without a state, and leaves the zooms as they are.
  enter(event.state ?? { zooms: entry.zooms, isZoom: false });
  history.replaceState(entry, "");
});

addEventListener("keydown", (event) => {
  const clearsSearch =
    event.target instanceof HTMLInputElement &&
    event.target.type === "search" &&
    event.target.value !== "";
  if (event.key !== "Escape" || clearsSearch || isGoingBack) return;
  const latest = entry.zooms.findLastIndex(([name]) => {
    const box = elements.get(name)?.getBoundingClientRect();
    return box !== undefined && box.bottom > 0 && box.top < innerHeight;
  });
  if (latest < 0) return;
  if (entry.isZoom && latest === entry.zooms.length - 1) {
    isGoingBack = true;
    history.back();
  } else {
    enter({ zooms: entry.zooms.toSpliced(latest, 1), isZoom: false });
    history.replaceState(entry, "");
  }
});
