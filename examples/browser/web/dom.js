// Everything reaches the page through text nodes, so no log can add markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** Shows a heading and paragraphs in a box whose tone is "good", "bad", "warn" or "". */
export function notice(box, tone, heading, ...paragraphs) {
  box.className = `notice ${tone}`;
  box.replaceChildren(element("strong", "", heading), ...paragraphs.map((text) => element("p", "", text)));
}

export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

export const seconds = (milliseconds) => `${(milliseconds / 1000).toFixed(2)}\u00a0s`;

export const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;
