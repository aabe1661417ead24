// Small helpers for the document. Text only ever enters it as text.

/**
 * @template {Element} T
 * @param {string} id
 * @param {{new(): T}} kind
 * @returns {T}
 */
export function find(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {(string | Node)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * @param {string} tag Of SVG.
 * @param {Record<string, string | number>} attributes
 * @returns {SVGElement}
 */
export function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return made;
}

/**
 * @param {string} name
 * @param {string} text
 */
export function saveFile(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(make("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/**
 * @param {string} id
 * @param {string} text
 */
export function show(id, text) {
  find(id, HTMLElement).textContent = text;
}

/**
 * A form's own submission is prevented.
 * @param {string} id
 * @param {"click" | "change" | "submit"} type
 * @param {() => unknown} action
 */
export function on(id, type, action) {
  find(id, HTMLElement).addEventListener(type, (event) => {
    if (type === "submit") event.preventDefault();
    action();
  });
}

/**
 * @param {number} rate
 * @returns {string} Such as "2.4 M".
 */
export function rateText(rate) {
  const power = Math.max(0, Math.min(4, Math.floor(Math.log10(rate) / 3)));
  const scaled = rate / 1000 ** power;
  return `${scaled.toFixed(power > 0 && scaled < 100 ? 1 : 0)} ${" kMGT"[power]}`.trim();
}

/**
 * @param {unknown} error
 * @returns {string}
 */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @type {Record<string, [number, number] | undefined>} */
export const ARROWS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
