// Who waits for whom, or who sends to whom.
import { blank, colourOf, Grid, label, rankLabels, Span } from "./grid.js";
import {
  capitalized,
  create,
  figures,
  ranksNamed,
  size,
  time,
  unpack,
  unpackFloats,
  whole,
} from "./page.js";

/**
 * @typedef {object} MatrixData As PairSections.java writes it.
 * @property {"waits" | "messages"} kind
 * @property {number} ranks
 * @property {number} ranksInMean
 * @property {number} block
 * @property {number} cells
 * @property {string} from
 * @property {string} to
 * @property {string} amounts
 * @property {string} counts
 *
 * @typedef {{from: Int32Array, to: Int32Array, amounts: Float32Array, counts: Float32Array}} Pairs
 */

/** Even the least amount is set off from none. */
const FAINTEST = 0.12;

class Matrix {
  rowAxis = create("div", "down");
  columnAxis = create("div", "along");
  scale = create("span");
  amounts = new Float64Array();
  counts = new Float64Array();

  /**
   * @param {MatrixData} data
   * @param {Pairs} pairs
   */
  constructor(data, pairs) {
    this.data = data;
    this.pairs = pairs;
    this.ofWaits = data.kind === "waits";
    const dimension = {
      length: Math.ceil(data.ranks / data.block),
      mostCells: 64,
      narrowest: 8,
      factor: 4,
    };
    this.grid = new Grid(this.ofWaits ? "Matrix of the waits" : "Matrix of the messages", [
      dimension,
      dimension,
    ]);
  }

  /** @param {HTMLElement} figure */
  addTo(figure) {
    const title = this.ofWaits
      ? "The rank of a row waits for the rank of a column"
      : "The rank of a row sends to the rank of a column";
    const tracks = create(
      "div",
      "tracks",
      create("div", "title", title),
      this.rowAxis,
      this.grid.element,
      this.columnAxis,
    );
    const isSmall = this.data.ranks <= 8;
    figure.classList.toggle("small", isSmall);
    figure.append(...(isSmall ? [] : [this.grid.controls, this.grid.help]), tracks);
    figure.append(
      create("p", "faint", "None ", create("span", "shades"), " ", this.scale),
      this.grid.readout,
    );
    this.grid.start(
      this.data.kind,
      (across, down) => this.draw(across, down),
      (cell) => this.describe(cell),
    );
  }

  /**
   * @param {Span} across
   * @param {Span} down
   */
  draw(across, down) {
    const { from, to, amounts, counts } = this.pairs;
    this.amounts = new Float64Array(across.cells * down.cells);
    this.counts = new Float64Array(this.amounts.length);
    /** @type {(span: Span, unit: number) => boolean} */
    const has = (span, unit) => unit >= span.from && unit < span.from + span.length;
    for (let i = 0; i < from.length; i++) {
      if (!has(down, from[i]) || !has(across, to[i])) continue;
      const cell = down.cellOf(from[i]) * across.cells + across.cellOf(to[i]);
      this.amounts[cell] += amounts[i];
      this.counts[cell] += counts[i];
    }
    const most = Math.max(...this.amounts);
    const canvas = blank(this.grid.canvas, across.cells, down.cells);
    canvas.fillStyle = colourOf(this.ofWaits ? "waiting" : "transfer");
    this.amounts.forEach((amount, cell) => {
      canvas.globalAlpha =
        this.counts[cell] > 0 ? FAINTEST + ((1 - FAINTEST) * amount) / (most || 1) : 0;
      canvas.fillRect(cell % across.cells, Math.floor(cell / across.cells), 1, 1);
    });
    label(this.rowAxis, rankLabels(down, this.data.block, 8));
    label(this.columnAxis, rankLabels(across, this.data.block, this.data.ranks <= 100 ? 8 : 4));
    this.scale.textContent = this.ofWaits ? `about ${time(most)}, from samples` : size(most);
    const largest =
      most > 0 ? this.amounts.indexOf(most) : this.counts.findIndex((count) => count > 0);
    return largest < 0
      ? "There is nothing among these ranks."
      : `The most: ${this.sentenceOf([largest % across.cells, Math.floor(largest / across.cells)])}`;
  }

  /** @param {number[]} cell */
  describe(cell) {
    return capitalized(this.sentenceOf(cell));
  }

  /** @param {number[]} cell */
  sentenceOf(cell) {
    const { block, ranks, ranksInMean } = this.data;
    const [other, own] = this.grid.spans.map((span, i) =>
      ranksNamed(span.start(cell[i]) * block, Math.min(ranks, span.start(cell[i] + 1) * block)),
    );
    const index = cell[1] * this.grid.spans[0].cells + cell[0];
    const [amount, count] = [this.amounts[index], this.counts[index]];
    const ending = own.startsWith("ranks") ? "" : "s";
    if (!this.ofWaits) {
      const messages =
        count === 0
          ? "nothing"
          : `${size(amount)} in ${whole(count)} message${count === 1 ? "" : "s"}`;
      return `${own} send${ending} ${messages} to ${other}.`;
    }
    return count === 0
      ? `no sample shows ${own} waiting for ${other}.`
      : `${own} wait${ending} about ${time(amount)}${ending ? "" : " in all"} for ${other}. Averaged over all ranks, that is ${time(amount / ranksInMean)}.`;
  }
}

for (const [figure, data] of /** @type {[HTMLElement, MatrixData][]} */ (figures(".matrix"))) {
  new Matrix(data, {
    from: await unpack(data.from, data.cells),
    to: await unpack(data.to, data.cells),
    amounts: await unpackFloats(data.amounts, data.cells),
    counts: await unpackFloats(data.counts, data.cells),
  }).addTo(figure);
}
