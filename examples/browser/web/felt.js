// Draws the table: seats, the encrypted deck and the board.
import { byId, element } from "./dom.js";

const suits = { "♠": "spades", "♥": "hearts", "♦": "diamonds", "♣": "clubs" };
const ranks = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };
const deckSize = 52;

function picture(made, label) {
  made.role = "img";
  made.ariaLabel = label;
  return made;
}

/** Draws a card such as "A♠", or its back for "". */
function card(name) {
  if (!name) return picture(element("span", "card back"), "face-down card");
  const [rank, suit] = name;
  const face = element("span", `card ${suits[suit]}`, element("b", "", rank.replace("T", "10")), suit);
  return picture(face, `${ranks[rank] ?? rank} of ${suits[suit]}`);
}

const slots = (n) => Array.from({ length: n }, () => element("span", "card slot"));

const seats = () => [...byId("seats").children];

export function layTable(players) {
  byId("seats").replaceChildren(...Array.from({ length: players }, (_, seat) =>
    element("li", "seat", element("b", "", `Seat ${seat}`), element("div", "cards", ...slots(2)), element("span", "state", "waiting"))));
  byId("board").replaceChildren(...slots(5));
  byId("deck").replaceChildren(...Array.from({ length: deckSize }, () => element("span", "")));
  byId("deck-caption").textContent = "The deck, not yet shuffled";
}

/** Marks the seat that has just moved, and unmarks the rest. */
export function markSeat(seat, state, out) {
  seats().forEach((item, i) => item.classList.toggle("active", i === seat));
  seats()[seat].classList.toggle("out", out);
  seats()[seat].querySelector(".state").textContent = state;
}

/** Colours each card by its ciphertext, and rings any that appears twice. */
export function showDeck(deck, caption) {
  byId("deck").replaceChildren(...deck.map((hex) => {
    const tile = element("span", deck.indexOf(hex) === deck.lastIndexOf(hex) ? "" : "twin");
    tile.style.background = `#${hex.slice(0, 6)}`;
    tile.title = `…${hex}…`;
    return tile;
  }));
  byId("deck-caption").textContent = caption;
}

/** Shows what one seat knows or, if viewer is null, each seat's own cards. */
export function showHand({ views, board }, viewer) {
  seats().forEach((item, seat) => {
    const names = views[viewer ?? seat]?.[seat] ?? [];
    item.classList.remove("active");
    item.querySelector(".cards").replaceChildren(...(names.length ? names.map(card) : slots(2)));
    if (names.length) item.querySelector(".state").textContent = names.every(Boolean) ? "own cards" : "hidden";
  });
  byId("board").replaceChildren(...(board.length ? board.map(card) : slots(5)));
}
