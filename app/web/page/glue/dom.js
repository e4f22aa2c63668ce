// Everything reaches the page through text nodes, so no player and no log can add markup.

/** @typedef {Node | string | false | undefined} Child What is false or missing is left out. */

/**
 * Returns the element that has an id, which must be of the given kind.
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [kind]
 * @returns {T}
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof (kind ?? HTMLElement))) throw new Error(`the page lacks #${id}`);
  return /** @type {T} */ (found);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Child[]} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  fill(made, ...children);
  return made;
}

/**
 * Replaces an element's children.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

/**
 * @param {string} label
 * @param {() => void} press
 */
export function button(label, press, className = "") {
  const made = element("button", className, label);
  made.type = "button";
  made.onclick = press;
  return made;
}

/**
 * Shows a heading and paragraphs in a box.
 * @param {HTMLElement} box
 * @param {string} tone "good", "bad", "warn" or "".
 * @param {string} heading
 * @param {string[]} paragraphs
 */
export function notice(box, tone, heading, ...paragraphs) {
  box.className = `notice ${tone}`;
  fill(box, element("strong", "", heading), ...paragraphs.filter(Boolean).map((text) => element("p", "", text)));
}

/** @type {(n: number, noun: string) => string} */
export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

/** @type {(text: string) => string} */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
