// Draws a view's seats, piles and counters. It knows no game.
import { card, die, prose, slots } from "../glue/cards.js";
import { byId, count, element, fill } from "../glue/dom.js";

/** @import { Counter, Pile, Seat, View } from "../messages.js" */

/** The cards of the last drawing and of this one, by where they lie. Only a new one turns over. */
let before = new Set(), drawn = new Set();

/** @type {(pile: Pile, name: string, where: string) => HTMLElement} */
function placedCard({ sides }, name, where) {
  const made = sides ? die(name, sides) : card(name), key = `${where} ${name}`;
  drawn.add(key);
  made.classList.toggle("fresh", !before.has(key));
  return made;
}

/**
 * @param {Pile} pile
 * @param {string} where
 * @param {{ named: boolean, room: boolean }} show Whether to write its name, and to outline its empty places.
 */
function drawPile(pile, where, { named, room }) {
  const all = pile.cards ?? [], size = pile.size ?? 0;
  const names = pile.stacked ? [all[0] ?? (size > 0 ? "??" : "")].filter(Boolean) : all;
  const places = pile.stacked ? 1 : room ? size : 0;
  const cards = element("div", "cards", ...names.map((name, i) => placedCard(pile, name, `${where} ${i}`)), ...slots(places - names.length));
  const label = [(named || pile.stacked) && pile.name, pile.stacked && `(${size})`].filter(Boolean).join(" ");
  const caption = [label, pile.note].filter(Boolean).join(" · ");
  const made = element("div", `pile ${pile.stacked && size > 1 ? "stacked" : ""}`, cards, caption !== "" && element("small", "", ...prose(caption)));
  made.setAttribute("role", "group");
  made.setAttribute("aria-label", pile.name ?? "cards");
  return made;
}

/** @type {(counter: Counter, className: string) => HTMLElement | false} */
function drawCounter({ name, value, signed, quiet }, className) {
  if (quiet && value === 0) return false;
  const number = value.toLocaleString("en", { signDisplay: signed ? "exceptZero" : "auto" }).replace("-", "−");
  const tone = signed ? (value > 0 ? "gain" : "loss") : "";
  return element("span", `${className} ${tone}`, element("small", "", name), " ", element("b", "", number));
}

/** @type {(seat: Seat, number: number, own: boolean) => HTMLElement} */
function drawSeat(seat, number, own) {
  const piles = (seat.piles ?? []).filter((pile) => pile.cards?.length || pile.stacked);
  const names = piles.flatMap((pile) => pile.cards ?? []);
  const [first, ...others] = seat.counters ?? [];
  const remarks = new Set([seat.status, seat.presence !== "gone" && seat.presence, seat.note, seat.timeouts && count(seat.timeouts, "timeout")]);
  // The participant's own pile says what its cards make, so the seat need not.
  for (const pile of piles) remarks.delete(pile.note);
  const dealer = element("span", "dealer", "D");
  dealer.setAttribute("role", "img");
  dealer.setAttribute("aria-label", "dealer");

  const made = element("li", "seat",
    element("div", "plate",
      element("span", "who", element("bdi", "name", seat.name)),
      own && element("span", "unseen", "(you)"),
      seat.host && element("span", "unseen", "(host)"),
      seat.turn && element("span", "unseen", "to move"),
      first && drawCounter(first, "count"),
      seat.dealer && dealer,
      seat.turn && element("span", "clock")),
    element("div", "piles", ...piles.map((pile, i) => drawPile(pile, `${number} ${i}`, { named: piles.length > 1 && !pile.note && own, room: false }))),
    element("div", "extras", ...others.map((counter) => drawCounter(counter, "chip")),
      element("span", "note", ...prose([...remarks].filter(Boolean).join(" · ")))));
  made.dataset.seat = String(number);
  made.style.setProperty("--held", String(names.length));
  made.classList.toggle("turn", seat.turn === true);
  made.classList.toggle("out", Boolean(seat.status));
  made.classList.toggle("many", names.length > 3);
  made.classList.toggle("shows-many", names.filter((name) => name !== "??").length > 7);
  return made;
}

/**
 * Returns the seats to draw opposite, clockwise from the participant's left.
 * @param {View} view
 */
function othersInOrder({ seats, order, seat: own }) {
  const numbers = order ?? seats.map((_, number) => number);
  const at = numbers.indexOf(own);
  return [...numbers.slice(at + 1), ...numbers.slice(0, Math.max(at, 0))];
}

/**
 * Gives each seat its cell round the table. Only a wide screen uses them.
 * @param {HTMLElement[]} seats
 */
function arrange(seats) {
  const side = seats.length > 9 ? 0 : seats.length > 6 ? 2 : seats.length > 2 ? 1 : 0;
  const top = Math.min(seats.length - 2 * side, 6);
  seats.forEach((seat, i) => {
    const fromEnd = seats.length - 1 - i;
    if (i < side) seat.dataset.place = `left ${side === 1 ? "only" : i === 0 ? "low" : "high"}`;
    if (fromEnd < side) seat.dataset.place = `right ${side === 1 ? "only" : fromEnd === 0 ? "low" : "high"}`;
  });
  byId("felt").style.setProperty("--top", String(Math.max(top, 1)));
  byId("felt").dataset.crowd = seats.length > 9 ? "throng" : seats.length > 6 ? "full" : "few";
}

/** @param {View} view */
export function drawFelt(view) {
  [before, drawn] = [drawn, new Set()];
  const others = othersInOrder(view).flatMap((number) => {
    const seat = view.seats[number];
    return seat ? drawSeat(seat, number, false) : [];
  });
  arrange(others);
  fill(byId("others"), ...others);
  const own = view.seats[view.seat];
  fill(byId("own"), own && drawSeat(own, view.seat, true));

  const piles = view.piles ?? [];
  fill(byId("middle"),
    element("div", "counters", ...(view.counters ?? []).map((counter) => drawCounter(counter, "chip"))),
    element("div", "piles", ...piles.map((pile, i) => drawPile(pile, `middle ${i}`, { named: piles.length > 1, room: true }))),
    view.note !== undefined && element("small", "", ...prose(view.note)));
  numberCutNames();
}

/** Two names may differ only at their ends, so one that is cut short gains its seat's number. */
function numberCutNames() {
  const cut = [...byId("felt").querySelectorAll(".name")].filter((name) => name.scrollWidth > name.clientWidth);
  for (const name of cut) name.after(element("small", "", `#${name.closest("li")?.dataset.seat}`));
}
