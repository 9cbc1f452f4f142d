// A canvas of cells that can be pointed at and zoomed, by mouse, finger or keys.
import { button, clamp, create } from "./page.js";
import { zoomable } from "./zoom.js";

/**
 * @typedef {object} Dimension
 * @property {number} length in the units of the data
 * @property {number} mostCells
 * @property {number} narrowest to which the keys and buttons zoom in
 * @property {number} factor of each such step
 */

/** The part of a dimension that is shown, cut into cells. */
export class Span {
  /**
   * @param {Dimension} dimension
   * @param {number} from
   * @param {number} length
   */
  constructor(dimension, from, length) {
    this.dimension = dimension;
    this.length = clamp(Math.round(length), 1, dimension.length);
    this.from = clamp(Math.round(from), 0, dimension.length - this.length);
    const least = Math.ceil(this.length / dimension.mostCells);
    // A round number, for the labels' sake.
    const power = 10 ** Math.max(0, Math.floor(Math.log10(least / 2.5)));
    this.perCell = power * Math.ceil(least / power);
    this.cells = Math.ceil(this.length / this.perCell);
  }

  /** @type {(cell: number) => number} */
  start = (cell) => this.from + Math.min(cell * this.perCell, this.length);

  /** @type {(unit: number) => number} */
  cellOf = (unit) => clamp(Math.floor((unit - this.from) / this.perCell), 0, this.cells - 1);

  /** @type {(centre: number, length: number) => Span} */
  around = (centre, length) => new Span(this.dimension, centre + 0.5 - length / 2, length);
}

/** A drag of fewer pixels is a click, or the unsteadiness of a hand. */
const LEAST_DRAG = [6, 24];

/** @type {Record<string, number[] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Grid {
  canvas = create("canvas");
  cursorBox = create("div", "cursor");
  selectionBox = create("div", "selection");
  element = create("div", "cells", this.canvas, this.cursorBox, this.selectionBox);
  readout = create("p", "readout");
  help = create(
    "p",
    "faint help",
    "Point at it for details, and drag to zoom. Keys: arrows move, + and - zoom. Escape or Back undoes a zoom.",
  );
  controls = create(
    "div",
    "controls",
    button("Zoom in", () => this.zoomBy(1)),
    button("Zoom out", () => this.zoomBy(-1)),
    button("Show all", () => this.show(this.whole)),
  );

  /** @type {(view: number[], replaces?: boolean) => void} */
  zoom = () => {};

  /** @type {(cell: number[]) => string} */
  describe = () => "";

  /** @type {number[] | undefined} In the units of the data. */
  cursor = undefined;

  /**
   * @param {string} label
   * @param {Dimension[]} dimensions across, and down
   */
  constructor(label, dimensions) {
    this.whole = dimensions.map((dimension) => new Span(dimension, 0, dimension.length));
    this.spans = this.whole;
    this.element.tabIndex = 0;
    this.element.role = "application";
    this.element.ariaLabel = label;
    this.readout.role = "status";
    this.controls.role = "group";
    this.controls.ariaLabel = `Zoom: ${label}`;
    this.selectionBox.hidden = true;
    this.element.addEventListener("keydown", (event) => this.press(event));
    this.followPointer();
  }

  /**
   * @param {string} name
   * @param {(across: Span, down: Span) => string} draw returns what to say of the whole view
   * @param {(cell: number[]) => string} describe
   */
  start(name, draw, describe) {
    this.describe = describe;
    this.zoom = zoomable(name, this.element.closest("section") ?? this.element, (view) => {
      this.spans = this.whole.map((span, i) =>
        view ? new Span(span.dimension, view[2 * i], view[2 * i + 1]) : span,
      );
      this.element.dataset.view = this.spans.map((span) => `${span.from}+${span.length}`).join();
      this.cursorBox.hidden = true;
      this.readout.textContent = draw(this.spans[0], this.spans[1]);
    });
  }

  /**
   * @param {Span[]} spans
   * @param {boolean} [replaces]
   */
  show(spans, replaces) {
    const [view, shown] = [spans, this.spans].map((some) =>
      some.flatMap((span) => [span.from, span.length]),
    );
    if (String(view) !== String(shown)) this.zoom(view, replaces);
  }

  /** The cursor if it is in view, or else the middle. */
  centre() {
    return this.spans.map((span, i) => {
      const unit = this.cursor?.[i] ?? -1;
      return unit >= span.from && unit < span.from + span.length
        ? unit
        : span.from + Math.floor(span.length / 2);
    });
  }

  /** @param {number} steps */
  zoomBy(steps) {
    const centre = this.centre();
    this.show(
      this.spans.map((span, i) => {
        const { factor, narrowest } = span.dimension;
        return span.around(
          centre[i],
          Math.max(Math.min(narrowest, span.length), Math.ceil(span.length / factor ** steps)),
        );
      }),
    );
  }

  /** @param {number[]} units */
  pointAt(units) {
    this.cursor = units;
    const cell = this.spans.map((span, i) => span.cellOf(units[i]));
    this.cover(this.cursorBox, cell, cell);
    this.readout.textContent = this.describe(cell);
  }

  /**
   * @param {HTMLElement} box
   * @param {number[]} first
   * @param {number[]} last
   */
  cover(box, first, last) {
    /** @type {(cells: number, i: number) => string} */
    const share = (cells, i) => `${(100 * cells) / this.spans[i].cells}%`;
    [box.style.left, box.style.top] = first.map(share);
    [box.style.width, box.style.height] = last.map((cell, i) => share(cell + 1 - first[i], i));
    box.hidden = false;
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const arrow = ARROWS[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (arrow) {
      const units = this.centre().map((unit, i) => {
        const span = this.spans[i];
        return clamp(unit + arrow[i] * span.perCell, 0, span.dimension.length - 1);
      });
      // At its edge, the view moves along.
      const moved = this.spans.map((span, i) =>
        units[i] < span.from || units[i] >= span.from + span.length
          ? span.around(units[i], span.length)
          : span,
      );
      this.show(moved, true);
      this.pointAt(units);
    } else if (["+", "=", "Enter", "-"].includes(event.key)) {
      this.zoomBy(event.key === "-" ? -1 : 1);
    } else {
      return;
    }
    event.preventDefault();
  }

  /** @param {PointerEvent} event */
  cellAt(event) {
    const box = this.element.getBoundingClientRect();
    const shares = [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
    return this.spans.map((span, i) =>
      clamp(Math.floor(shares[i] * span.cells), 0, span.cells - 1),
    );
  }

  /**
   * The first and the last cell of a drag. A direction in which it has hardly moved stays whole.
   * @param {PointerEvent} start
   * @param {PointerEvent} end
   */
  dragged(start, end) {
    const moved = [end.clientX - start.clientX, end.clientY - start.clientY].map(
      (pixels, i) => Math.abs(pixels) >= LEAST_DRAG[i],
    );
    const [from, to] = [this.cellAt(start), this.cellAt(end)];
    const first = moved.map((has, i) => (has ? Math.min(from[i], to[i]) : 0));
    const last = moved.map((has, i) => (has ? Math.max(from[i], to[i]) : this.spans[i].cells - 1));
    return moved.includes(true) ? { first, last } : undefined;
  }

  followPointer() {
    /** @type {PointerEvent | undefined} */
    let start;
    /** @param {PointerEvent} event */
    const point = (event) =>
      this.pointAt(this.cellAt(event).map((cell, i) => this.spans[i].start(cell)));
    this.element.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      start = event;
      this.element.setPointerCapture(event.pointerId);
      point(event);
    });
    this.element.addEventListener("pointermove", (event) => {
      const drag = start && this.dragged(start, event);
      if (drag) this.cover(this.selectionBox, drag.first, drag.last);
      point(event);
    });
    this.element.addEventListener("pointerup", (event) => {
      const drag = start && this.dragged(start, event);
      if (!drag) return;
      this.show(
        this.spans.map((span, i) => {
          const from = span.start(drag.first[i]);
          return new Span(span.dimension, from, span.start(drag.last[i] + 1) - from);
        }),
      );
    });
    this.element.addEventListener("lostpointercapture", () => {
      start = undefined;
      this.selectionBox.hidden = true;
    });
  }
}

/**
 * Writes labels along an axis.
 * @param {HTMLElement} axis
 * @param {[number, string][]} labels each at a share of its length
 */
export function label(axis, labels) {
  axis.replaceChildren(
    ...labels.map(([share, text]) => {
      const element = create("span", "", text);
      element.style[axis.className === "down" ? "top" : "left"] = `${100 * share}%`;
      return element;
    }),
  );
}

/**
 * The first ranks of evenly spaced cells.
 * @param {Span} span
 * @param {number} ranksPerUnit
 * @param {number} most
 * @returns {[number, string][]}
 */
export function rankLabels(span, ranksPerUnit, most) {
  const stride = Math.ceil(span.cells / most);
  return Array.from({ length: Math.ceil(span.cells / stride) }, (_, i) => [
    (i * stride + 0.5) / span.cells,
    String(span.start(i * stride) * ranksPerUnit),
  ]);
}

/**
 * Clears a canvas, and gives it a size.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
export function blank(canvas, width, height) {
  Object.assign(canvas, { width, height });
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/** @type {(style: string) => string} */
export function colourOf(style) {
  const sample = document.body.appendChild(create("span", style));
  const colour = getComputedStyle(sample).getPropertyValue("--c");
  sample.remove();
  return colour;
}
