// What the scripts of a page share.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} [className]
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function create(tag, className = "", ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {string} label
 * @param {() => void} action
 * @returns {HTMLButtonElement}
 */
export function button(label, action) {
  const element = create("button", "", label);
  element.addEventListener("click", action);
  return element;
}

/**
 * The elements that a selector finds, each with the data that PageData has put into it.
 * @template Data
 * @param {string} selector
 * @returns {[HTMLElement, Data][]}
 */
export function figures(selector) {
  return [...document.querySelectorAll(selector)].map((figure) => [
    /** @type {HTMLElement} */ (figure),
    JSON.parse(figure.querySelector("script")?.textContent ?? ""),
  ]);
}

/**
 * The numbers of PageData.packed.
 * @param {string} base64
 * @param {number} count
 * @returns {Promise<Int32Array<ArrayBuffer>>}
 */
export async function unpack(base64, count) {
  const packed = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const numbers = new Int32Array(count);
  for (let start = 0, shift = 0; start < bytes.length; start += count, shift += 8) {
    for (let i = 0; i < count; i++) numbers[i] |= bytes[start + i] << shift;
  }
  return numbers;
}

/**
 * @param {string} base64
 * @param {number} count
 * @returns {Promise<Float32Array>}
 */
export async function unpackFloats(base64, count) {
  return new Float32Array((await unpack(base64, count)).buffer);
}

/** @type {(value: number) => string} */
export const whole = (value) => Math.round(value).toLocaleString("en");

/**
 * As Units writes it in Java.
 * @param {number} amount
 * @param {number} step
 * @param {string[]} units
 * @param {number} digits
 * @returns {string}
 */
function scaled(amount, step, units, digits) {
  let value = amount;
  let unit = 0;
  for (; value >= step - 0.5 && unit < units.length - 1; unit++) value /= step;
  const text = value >= 10 ** (digits - 1) ? whole(value) : Number(value.toPrecision(digits));
  return `${text} ${units[unit]}`;
}

/** @type {(nanos: number, digits?: number) => string} */
export const time = (nanos, digits = 3) =>
  nanos === 0 ? "0" : scaled(nanos, 1000, ["ns", "us", "ms", "s"], digits);

/** @type {(bytes: number) => string} */
export const size = (bytes) =>
  scaled(bytes, 1024, ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"], 3);

/** @type {(share: number) => string} */
export const percent = (share) =>
  share > 0 && share < 0.0005 ? "under 0.1%" : `${(100 * share).toFixed(1)}%`;

/** @type {(from: number, to: number) => string} */
export const ranksNamed = (from, to) =>
  to - from === 1 ? `rank ${from}` : `ranks ${from}-${to - 1}`;

/** @type {(text: string) => string} */
export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

// Paper cannot be clicked, so what is folded away opens for printing.
addEventListener("beforeprint", () => {
  for (const folded of document.querySelectorAll("details:not([open])")) {
    folded.toggleAttribute("open");
    addEventListener("afterprint", () => folded.removeAttribute("open"), { once: true });
  }
});
