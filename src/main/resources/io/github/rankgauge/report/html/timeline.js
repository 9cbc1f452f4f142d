// What each rank did when, and its memory.
import { blank, colourOf, Grid, label, rankLabels, Span } from "./grid.js";
import {
  capitalized,
  clamp,
  create,
  figures,
  ranksNamed,
  size,
  time,
  unpack,
  unpackFloats,
} from "./page.js";

/**
 * @typedef {object} TimelineData As TimelineData.java writes it.
 * @property {number} ranks
 * @property {number} ranksPerRow
 * @property {number} instants
 * @property {number} step
 * @property {string[]} kindNames
 * @property {string[]} kindStyles
 * @property {string[]} placeNames
 * @property {number[][]} memory
 * @property {string} peaks
 * @property {string} kinds
 * @property {string} [places]
 * @property {string} [lateRanks]
 *
 * @typedef {{kinds: Int32Array, places?: Int32Array, lateRanks?: Int32Array, peaks: Float32Array}} Samples
 */

const MOST_BANDS = 48;
const TRACK_HEIGHT = 64;

/** @type {(data: TimelineData) => number} */
const rowsOf = (data) => Math.ceil(data.ranks / data.ranksPerRow);

/** @type {(values: number[]) => number} */
const sumOf = (values) => values.reduce((sum, value) => sum + value, 0);

/**
 * @param {number[]} values
 * @returns {number}
 */
function commonest(values) {
  /** @type {Map<number, number>} */
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].reduce((best, next) => (next[1] > best[1] ? next : best), [0, 0])[0];
}

class Timeline {
  allRanks = create("canvas");
  memory = create("canvas");
  ranksAxis = create("div", "down");
  memoryAxis = create("div", "down");
  timeAxis = create("div", "along");
  peaks = create("div", "side");

  /**
   * @param {TimelineData} data
   * @param {Samples} samples
   */
  constructor(data, samples) {
    this.data = data;
    this.samples = samples;
    this.rows = rowsOf(data);
    this.colours = data.kindStyles.map(colourOf);
    this.greatestPeak = samples.peaks.reduce((most, peak) => Math.max(most, peak), 0);
    this.grid = new Grid("Timeline of the ranks", [
      { length: data.instants, mostCells: 256, narrowest: 8, factor: 2 },
      { length: this.rows, mostCells: MOST_BANDS, narrowest: MOST_BANDS, factor: 4 },
    ]);
  }

  /** @param {HTMLElement} figure */
  addTo(figure) {
    const tracks = create("div", "tracks");
    if (this.rows > 4) {
      tracks.append(
        create("div", "title", "The ranks below, together"),
        create("div", "track", this.allRanks),
      );
    }
    tracks.append(
      create("div", "title", "By rank"),
      create("div", "side", this.greatestPeak > 0 ? "Peak memory" : ""),
    );
    tracks.append(this.ranksAxis, this.grid.element, this.peaks, this.timeAxis);
    if (this.data.memory.length > 0) {
      tracks.append(
        create(
          "div",
          "title",
          "Peak memory so far, for each eighth of the run: the median rank (solid) and the largest (faint)",
        ),
        this.memoryAxis,
        create("div", "track", this.memory),
      );
    }
    if (this.rows > MOST_BANDS) this.grid.controls.append(this.rankField());
    figure.append(this.grid.controls, this.grid.help, tracks, this.grid.readout);
    this.grid.start(
      "timeline",
      (across, down) => this.draw(across, down),
      (cell) => this.describe(cell),
    );
    for (const link of document.querySelectorAll("a[data-rank]")) {
      // After the link's own entry in the history.
      link.addEventListener("click", () =>
        setTimeout(() => this.showRank(Number(link.getAttribute("data-rank")))),
      );
    }
  }

  rankField() {
    const field = Object.assign(create("input"), {
      type: "number",
      min: "0",
      max: String(this.data.ranks - 1),
    });
    field.addEventListener(
      "change",
      () => field.value !== "" && this.showRank(Number(field.value)),
    );
    return create("label", "", "Go to rank ", field);
  }

  /** @param {number} rank */
  showRank(rank) {
    const row = clamp(Math.floor(rank / this.data.ranksPerRow), 0, this.rows - 1);
    const [across, down] = this.grid.spans;
    this.grid.show([across, down.around(row, Math.min(MOST_BANDS / 2, this.rows))]);
    this.grid.pointAt([this.grid.centre()[0], row]);
  }

  /**
   * Visits the samples of a cell.
   * @param {number[]} cell
   * @param {(sample: number) => void} visit
   */
  forEachSample([column, band], visit) {
    const [across, down] = this.grid.spans;
    const [first, end] = [down.start(band), down.start(band + 1)];
    for (let instant = across.start(column); instant < across.start(column + 1); instant++) {
      for (let row = first; row < end; row++) visit(instant * this.rows + row);
    }
  }

  /** A count for each kind, after one for the samples of no kind. */
  noCounts() {
    return [0, ...this.colours.map(() => 0)];
  }

  /** @param {number[]} cell */
  countsIn(cell) {
    const counts = this.noCounts();
    this.forEachSample(cell, (sample) => counts[this.samples.kinds[sample]]++);
    return counts;
  }

  /**
   * Paints the shares of the kinds above each other.
   * @param {CanvasRenderingContext2D} canvas
   * @param {number[]} counts
   * @param {{x: number, bottom: number, height: number}} place
   */
  stack(canvas, counts, { x, bottom, height }) {
    const all = sumOf(counts);
    let below = 0;
    this.colours.forEach((colour, kind) => {
      const from = Math.round((height * below) / all);
      below += counts[kind + 1];
      const to = Math.round((height * below) / all);
      canvas.fillStyle = colour;
      if (to > from) canvas.fillRect(x, bottom - to, 1, to - from);
    });
  }

  /**
   * @param {Span} across
   * @param {Span} down
   */
  draw(across, down) {
    const height = clamp(Math.floor(400 / down.cells), 8, 48);
    const bands = blank(this.grid.canvas, across.cells, height * down.cells);
    const together = blank(this.allRanks, across.cells, TRACK_HEIGHT);
    this.grid.element.style.height = `${height * down.cells}px`;
    const inView = this.noCounts();
    for (let x = 0; x < across.cells; x++) {
      const inColumn = this.noCounts();
      for (let band = 0; band < down.cells; band++) {
        const counts = this.countsIn([x, band]);
        this.stack(bands, counts, {
          x,
          bottom: height * (band + 1),
          height: height - Math.ceil(height / 16),
        });
        counts.forEach((count, kind) => {
          inColumn[kind] += count;
          inView[kind] += count;
        });
      }
      this.stack(together, inColumn, { x, bottom: TRACK_HEIGHT, height: TRACK_HEIGHT });
    }
    label(this.ranksAxis, rankLabels(down, this.data.ranksPerRow, 25));
    label(this.timeAxis, this.timeLabels(across));
    this.drawPeaks(down, height);
    this.drawMemory(across);
    const each = down.perCell * this.data.ranksPerRow;
    return (
      `${this.placeOf([0, across.cells], [0, down.cells])}: ${this.sharesOf(inView)}.` +
      (each > 1 ? ` A row has ${each} ranks.` : "")
    );
  }

  /**
   * @param {Span} across
   * @returns {[number, string][]}
   */
  timeLabels(across) {
    const [from, length] = [across.from, across.cells * across.perCell].map(
      (instants) => instants * this.data.step,
    );
    const most = innerWidth > 860 ? 6 : 3;
    const power = 10 ** Math.floor(Math.log10(length / most));
    const step = power * ([1, 2, 5].find((factor) => factor * power * most >= length) ?? 10);
    /** @type {[number, string][]} */
    const labels = [];
    for (let tick = Math.ceil(from / step) * step; tick <= from + length; tick += step) {
      labels.push([(tick - from) / length, time(tick, 6)]);
    }
    return labels;
  }

  /**
   * @param {Span} down
   * @param {number} band
   */
  peakOf(down, band) {
    return this.samples.peaks
      .subarray(down.start(band), down.start(band + 1))
      .reduce((most, peak) => Math.max(most, peak), 0);
  }

  /**
   * @param {Span} down
   * @param {number} height
   */
  drawPeaks(down, height) {
    const bars = Array.from({ length: this.greatestPeak > 0 ? down.cells : 0 }, (_, band) => {
      const peak = this.peakOf(down, band);
      const bar = create(
        "div",
        "",
        band % Math.ceil(16 / height) === 0 && peak > 0 ? size(peak) : "",
      );
      bar.style.height = `${height}px`;
      bar.style.setProperty("--filled", `${(100 * peak) / this.greatestPeak}%`);
      return bar;
    });
    this.peaks.replaceChildren(...bars);
  }

  /** @param {Span} across */
  drawMemory(across) {
    const steps = this.data.memory;
    const most = Math.max(1, ...steps.flat());
    const canvas = blank(this.memory, across.cells, TRACK_HEIGHT);
    canvas.fillStyle = colourOf("memory");
    for (let x = 0; x < across.cells && steps.length > 0; x++) {
      const [, median, largest] =
        steps[Math.floor((across.start(x) * steps.length) / this.data.instants)];
      for (const [bytes, opacity] of [
        [largest, 0.4],
        [median, 1],
      ]) {
        canvas.globalAlpha = opacity;
        canvas.fillRect(x, TRACK_HEIGHT, 1, -Math.round((TRACK_HEIGHT * bytes) / most));
      }
    }
    label(this.memoryAxis, [
      [0.1, size(most)],
      [0.9, "0"],
    ]);
  }

  /**
   * @param {number[]} columns the first, and the one after the last
   * @param {number[]} bands likewise
   */
  placeOf(columns, bands) {
    const [across, down] = this.grid.spans;
    const { ranks, ranksPerRow, step } = this.data;
    const [first, end] = bands.map((band) => Math.min(ranks, down.start(band) * ranksPerRow));
    const [from, to] = columns.map((column) => across.start(column) * step);
    const digits = Math.max(3, Math.ceil(Math.log10(to / (to - from))) + 1);
    const isWhole = to - from === this.data.instants * step;
    const when = isWhole
      ? "over the whole timeline"
      : `from ${time(from, digits)} to ${time(to, digits)}`;
    return `${capitalized(ranksNamed(first, end))}, ${when}`;
  }

  /** @param {number[]} counts */
  sharesOf(counts) {
    const shares = this.data.kindNames
      .map((name, kind) => ({ name, share: (100 * counts[kind + 1]) / sumOf(counts.slice(1)) }))
      .filter(({ share }) => share > 0)
      .sort((a, b) => b.share - a.share)
      .map(({ name, share }) => `${share < 0.5 ? "under 1" : Math.round(share)}% ${name}`);
    return shares.length === 0 ? "not measured" : `the samples show ${shares.join(", ")}`;
  }

  /** @param {number[]} cell */
  describe(cell) {
    const { kinds, places, lateRanks } = this.samples;
    const counts = this.countsIn(cell);
    const kind = counts.indexOf(Math.max(...counts));
    /** @type {number[]} */
    const usual = [];
    this.forEachSample(cell, (sample) => kinds[sample] === kind && usual.push(sample));
    const place = this.data.placeNames[commonest(usual.map((sample) => places?.[sample] ?? 0))];
    const late = commonest(usual.map((sample) => lateRanks?.[sample] ?? 0));
    const peak = this.peakOf(this.grid.spans[1], cell[1]);
    const [columns, bands] = cell.map((index) => [index, index + 1]);
    return [
      `${this.placeOf(columns, bands)}: ${this.sharesOf(counts)}.`,
      place || late
        ? `Mostly ${this.data.kindNames[kind - 1]} ${[place, late ? `for rank ${late - 1}` : ""].join(" ").trim()}.`
        : "",
      peak > 0 ? `Peak memory: ${size(peak)}.` : "",
    ].join(" ");
  }
}

for (const [figure, data] of /** @type {[HTMLElement, TimelineData][]} */ (figures(".timeline"))) {
  const count = rowsOf(data) * data.instants;
  new Timeline(data, {
    kinds: await unpack(data.kinds, count),
    places: data.places ? await unpack(data.places, count) : undefined,
    lateRanks: data.lateRanks ? await unpack(data.lateRanks, count) : undefined,
    peaks: await unpackFloats(data.peaks, rowsOf(data)),
  }).addTo(figure);
}
