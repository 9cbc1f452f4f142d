// The flame graph.
import { button, create, figures, percent, time, whole } from "./page.js";
import { zoomable } from "./zoom.js";

/**
 * @typedef {{unit: string, ranks: number, names: string[], nodes: number[][]}} FlameData As FlameGraph.java writes it.
 *
 * @typedef {object} Frame
 * @property {number} index
 * @property {Frame | undefined} parent
 * @property {Frame[]} children
 * @property {string} name
 * @property {number} sum
 * @property {number[]} extremes the least, its rank, the most and its rank
 * @property {string} colour
 */

const ROW_HEIGHT = 22;
const MOST_ROWS = 200;
const CALLERS = 5;
const NARROWEST = 0.001;

/**
 * @param {FlameData} data
 * @returns {Frame[]}
 */
function framesOf(data) {
  /** @type {Frame[]} */
  const frames = [];
  for (const [parent, name, sum, min, minRank, max, maxRank, uneven, inMpi] of data.nodes) {
    const kind = inMpi ? "mpi" : "work";
    const frame = {
      index: frames.length,
      parent: frames[parent],
      children: [],
      name: data.names[name],
      sum,
      extremes: [min, minRank, max, maxRank],
      colour: `color-mix(in srgb, var(--uneven-${kind}) ${Math.min(100, 2 * uneven)}%, var(--even-${kind}))`,
    };
    frame.parent?.children.push(frame);
    frames.push(frame);
  }
  return frames;
}

class FlameGraph {
  graph = create("div", "frames");
  readout = create("p", "readout");
  count = create("span", "found-count");
  search = Object.assign(create("input"), {
    type: "search",
    placeholder: "Search functions",
    ariaLabel: "Search functions",
  });

  /** @type {Map<Frame, {box: HTMLButtonElement, row: number}>} From left to right within a row. */
  drawn = new Map();

  /** @type {Set<Frame> | undefined} */
  found = undefined;

  /** @type {(view: number[]) => void} */
  zoom = () => {};

  /** @param {FlameData} data */
  constructor(data) {
    this.data = data;
    this.frames = framesOf(data);
    this.top = this.frames[0];
    this.selected = this.top;
  }

  /** @param {HTMLElement} figure */
  addTo(figure) {
    this.graph.role = "group";
    this.graph.ariaLabel = "Flame graph";
    this.count.role = "status";
    const help =
      "Click a box to zoom. Keys: arrows move, Enter zooms. Escape or Back undoes a zoom. Enter in the search zooms to the largest match.";
    const reset = button("Show all", () => this.zoomTo(this.frames[0]));
    figure.append(
      create("div", "controls", this.search, reset, this.count),
      create("p", "faint help", help),
      this.readout,
      this.graph,
    );
    this.search.addEventListener("input", () => this.find());
    this.search.addEventListener("keydown", (event) => {
      const matches = [...(this.found ?? [])];
      if (event.key === "Enter" && matches.length > 0)
        this.zoomTo(matches.reduce((a, b) => (b.sum > a.sum ? b : a)));
    });
    this.graph.addEventListener("keydown", (event) => this.press(event));
    this.zoom = zoomable("flame", figure, (view) => {
      this.top = this.frames[view?.[0] ?? 0] ?? this.frames[0];
      this.draw();
    });
  }

  /** @param {Frame} frame */
  zoomTo(frame) {
    this.selected = frame;
    if (frame !== this.top) this.zoom([frame.index]);
  }

  draw() {
    const hadFocus = this.graph.contains(document.activeElement);
    /** @type {Frame[]} */
    const callers = [];
    for (let frame = this.top.parent; frame && callers.length < CALLERS; frame = frame.parent)
      callers.unshift(frame);
    this.drawn.clear();
    this.graph.replaceChildren();
    for (const [row, frame] of callers.entries()) this.addBox(frame, 0, 1, row);
    let rows = 0;
    const pending = [{ frame: this.top, left: 0, row: callers.length }];
    for (const { frame, left, row } of pending) {
      this.addBox(frame, left, frame === this.top ? 1 : frame.sum / this.top.sum, row);
      rows = row + 1;
      let next = left;
      for (const child of row < MOST_ROWS ? frame.children : []) {
        if (child.sum / this.top.sum >= NARROWEST)
          pending.push({ frame: child, left: next, row: row + 1 });
        next += child.sum / this.top.sum;
      }
    }
    // It never shrinks, or the page would scroll under the pointer.
    this.graph.style.height = `${Math.max(ROW_HEIGHT * rows, this.graph.offsetHeight)}px`;
    this.select(this.drawn.has(this.selected) ? this.selected : this.top);
    if (hadFocus) this.drawn.get(this.selected)?.box.focus({ preventScroll: true });
  }

  /**
   * @param {Frame} frame
   * @param {number} left
   * @param {number} width
   * @param {number} row
   */
  addBox(frame, left, width, row) {
    // Java's packages would fill a narrow box.
    const box = button(frame.name.replace(/^([a-z]\w*[./])+(?=[A-Z]\w*[.$])/, "") || "?", () =>
      this.zoomTo(frame),
    );
    box.title = frame.name;
    box.tabIndex = -1;
    if (this.found) box.className = this.found.has(frame) ? "found" : "dimmed";
    box.style.cssText = `left:${100 * left}%;width:${100 * width}%;top:${ROW_HEIGHT * row}px;--c:${frame.colour}`;
    box.addEventListener("mouseenter", () => this.describe(frame));
    box.addEventListener("focus", () => this.select(frame));
    this.drawn.set(frame, { box, row });
    this.graph.append(box);
  }

  /**
   * Makes a frame the graph's one stop for the Tab key.
   * @param {Frame} frame
   */
  select(frame) {
    this.drawn.get(this.selected)?.box.setAttribute("tabindex", "-1");
    this.drawn.get(frame)?.box.setAttribute("tabindex", "0");
    this.selected = frame;
    this.describe(frame);
  }

  /** @param {Frame} frame */
  describe(frame) {
    const { unit, ranks } = this.data;
    /** @type {(value: number) => string} */
    const amount = (value) =>
      unit === "nanoseconds"
        ? time(value)
        : `${value >= 100 ? whole(value) : Number(value.toFixed(1))} ${unit}`;
    const [min, minRank, max, maxRank] = frame.extremes;
    this.readout.replaceChildren(
      create("b", "", frame.name),
      `About ${amount(frame.sum)} on all ranks (${this.shareOf(frame.sum)}). Average ${amount(frame.sum / ranks)}, least ${amount(min)} on rank ${minRank}, most ${amount(max)} on rank ${maxRank}.`,
    );
  }

  /** @param {number} sum */
  shareOf(sum) {
    return percent(sum / Math.max(1, this.frames[0].sum));
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (!event.key.startsWith("Arrow") || event.altKey || event.ctrlKey || event.metaKey) return;
    const own = this.selected;
    const row = [...this.drawn]
      .filter(([, any]) => any.row === this.drawn.get(own)?.row)
      .map(([frame]) => frame);
    const widest = own.children
      .filter((child) => this.drawn.has(child))
      .sort((a, b) => b.sum - a.sum)[0];
    const next = {
      ArrowLeft: row[row.indexOf(own) - 1],
      ArrowRight: row[row.indexOf(own) + 1],
      ArrowUp: own.parent,
      ArrowDown: widest,
    }[event.key];
    if (next) this.drawn.get(next)?.box.focus();
    event.preventDefault();
  }

  find() {
    const wanted = this.search.value.trim().toLowerCase();
    const found = new Set(this.frames.filter((frame) => frame.name.toLowerCase().includes(wanted)));
    // A match below another is part of its time.
    const covered = new Set();
    let sum = 0;
    for (const frame of this.frames) {
      if (found.has(frame) && !covered.has(frame.parent)) sum += frame.sum;
      if (found.has(frame) || covered.has(frame.parent)) covered.add(frame);
    }
    this.found = wanted === "" ? undefined : found;
    const matches =
      found.size === 0
        ? "no match"
        : `${whole(found.size)} match${found.size === 1 ? "" : "es"}, ${this.shareOf(sum)} of the total`;
    this.count.textContent = wanted === "" ? "" : matches;
    this.draw();
  }
}

for (const [figure, data] of /** @type {[HTMLElement, FlameData][]} */ (figures(".flame"))) {
  new FlameGraph(data).addTo(figure);
}
