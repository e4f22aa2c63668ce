// Draws the table: seats, the encrypted deck and the board.
import { card as drawCard, slots } from "./glue/cards.js";
import { byId, element } from "./glue/dom.js";

/** @import { Hand } from "./messages.js" */

const deckSize = 52;

/** @param {string} name It is "" for a card that cannot be read. */
const card = (name) => drawCard(name || "??");

const seats = () => [...byId("seats").children];

/** @type {(seat: Element, state: string) => void} */
const setState = (seat, state) => seat.querySelector(".state")?.replaceChildren(state);

/** @param {number} players */
export function layTable(players) {
  byId("seats").replaceChildren(...Array.from({ length: players }, (_, seat) =>
    element("li", "seat", element("b", "", `Seat ${seat}`), element("div", "cards", ...slots(2)), element("span", "state", "waiting"))));
  byId("board").replaceChildren(...slots(5));
  byId("deck").replaceChildren(...Array.from({ length: deckSize }, () => element("span", "")));
  byId("deck-caption").textContent = "The deck, not yet shuffled";
}

/**
 * Marks the seat that has just moved, and unmarks the rest.
 * @type {(seat: number, state: string, out: boolean) => void}
 */
export const markSeat = (seat, state, out) => seats().forEach((item, i) => {
  item.classList.toggle("active", i === seat);
  if (i !== seat) return;
  item.classList.toggle("out", out);
  setState(item, state);
});

/**
 * Colours each card by its ciphertext, and rings any that appears twice.
 * @param {string[]} deck
 * @param {string} caption
 */
export function showDeck(deck, caption) {
  byId("deck").replaceChildren(...deck.map((hex) => {
    const tile = element("span", deck.indexOf(hex) === deck.lastIndexOf(hex) ? "" : "twin");
    tile.style.background = `#${hex.slice(0, 6)}`;
    tile.title = `…${hex}…`;
    return tile;
  }));
  byId("deck-caption").textContent = caption;
}

/**
 * Shows what one seat knows or, if viewer is null, each seat's own cards.
 * @param {Hand} hand
 * @param {number | null} viewer
 */
export function showHand({ views, board }, viewer) {
  seats().forEach((item, seat) => {
    const names = views[viewer ?? seat]?.[seat] ?? [];
    item.classList.remove("active");
    item.querySelector(".cards")?.replaceChildren(...(names.length ? names.map(card) : slots(2)));
    if (names.length) setState(item, names.every(Boolean) ? "own cards" : "hidden");
  });
  byId("board").replaceChildren(...(board.length ? board.map(card) : slots(5)));
}
