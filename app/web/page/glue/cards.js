// Draws cards and dice, and sentences that name them.
import { element } from "./dom.js";

/** @type {Record<string, { name: string, symbol: string } | undefined>} */
const suits = {
  s: { name: "spades", symbol: "♠" }, h: { name: "hearts", symbol: "♥" },
  d: { name: "diamonds", symbol: "♦" }, c: { name: "clubs", symbol: "♣" },
};
/** @type {Record<string, string | undefined>} */
const ranks = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };

// Without this selector, a phone may draw a suit as an emoji in colours of its own.
const asText = "\ufe0e";

/**
 * Reads one of the usual 52, written as "Ks" or "K♠".
 * @param {string} name
 */
function parse(name) {
  const [, rank, letter = ""] = /^([2-9TJQKA])([shdc♠♥♦♣])$/.exec(name) ?? [];
  const suit = suits[letter] ?? Object.values(suits).find((other) => other?.symbol === letter);
  if (!rank || !suit) return undefined;
  return { rank: rank.replace("T", "10"), symbol: suit.symbol + asText, suit: suit.name, spoken: `${ranks[rank] ?? rank} of ${suit.name}` };
}

/** @type {(made: HTMLElement, label: string) => HTMLElement} */
function picture(made, label) {
  made.setAttribute("role", "img");
  made.setAttribute("aria-label", label);
  return made;
}

/**
 * Draws a card. "??" is its back, and one of another deck shows its text.
 * @param {string} name
 */
export function card(name) {
  if (name === "??") return picture(element("span", "card back"), "face-down card");
  const face = parse(name);
  if (!face) return picture(element("span", `card other ${name.length > 2 ? "wordy" : ""}`, name), name);
  return picture(element("span", `card ${face.suit}`, element("b", "", face.rank), element("i", "", face.symbol)), face.spoken);
}

// Each face has its pips at these places of a grid of nine.
const pips = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/**
 * Draws a die: with pips if it has up to six sides, and otherwise with its number. "??" is a hidden one.
 * @type {(name: string, sides: number) => HTMLElement}
 */
export function die(name, sides) {
  if (name === "??") return picture(element("span", "card die back"), "hidden die");
  const places = sides <= pips.length ? pips[Number(name) - 1] : undefined;
  const face = places ? Array.from({ length: 9 }, (_, i) => element("span", places.includes(i) ? "pip" : "")) : [name];
  return picture(element("span", `card die ${places ? "pips" : "other"}`, ...face), `die showing ${name}`);
}

/** @type {(n: number) => HTMLElement[]} */
export const slots = (n) => Array.from({ length: Math.max(n, 0) }, () => element("span", "card slot"));

const cardInText = /([2-9TJQKA][♠♥♦♣])/;

/**
 * Returns a sentence with its cards in colour.
 * @param {string} text
 */
export const prose = (text) => text.split(cardInText).map((part, i) => {
  const face = i % 2 === 1 ? parse(part) : undefined;
  return face ? picture(element("span", `named ${face.suit}`, face.rank, face.symbol), face.spoken) : part;
});

/**
 * Returns a sentence with its cards in words, for a screen reader.
 * @param {string} text
 */
export const spoken = (text) => text.split(cardInText).map((part, i) => (i % 2 === 1 ? parse(part)?.spoken : i > 0 && part === " " ? ", " : part)).join("");
