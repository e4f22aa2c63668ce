// The screen on which a visitor reads a table's terms, and sits down or watches.
import { byId, capital, count, element, fill } from "./glue/dom.js";
import { preferences, showScreen } from "./screens.js";

/** @import { Send, Terms } from "./messages.js" */

/**
 * Words the terms in a line.
 * @param {Terms} terms
 */
export function describe({ rules, seats, seconds }) {
  const minutes = Math.floor(seconds / 60), rest = Math.floor(seconds % 60);
  const time = [minutes && count(minutes, "minute"), rest && count(rest, "second")].filter(Boolean).join(" ");
  return `${capital(rules)}. Room for ${count(seats, "player")}${time && `, with ${time} for a move`}.`;
}

const lostSeat = "You had a seat here, but this browser's storage has been cleared. The seat's keys were in it, so you can only join as a new player.";

/**
 * @param {Terms} terms
 * @param {boolean} wasSeated Whether this tab has had a seat at the table before.
 * @param {Send} send
 */
export function showJoin(terms, wasSeated, send) {
  const name = byId("name", HTMLInputElement);
  const risks = terms.risks ?? [];
  document.title = byId("join-title").textContent = terms.title;
  byId("join-rules").textContent = describe(terms);
  byId("join-trust").textContent = terms.trust;
  byId("take-seat").textContent = risks.length ? "Accept and sit" : "Take a seat";
  fill(byId("join-warnings"), ...(wasSeated ? [lostSeat, ...risks] : risks).map((text) => element("p", "notice warn", text)));
  name.value = preferences.get("name");

  byId("sit").onsubmit = (event) => {
    event.preventDefault();
    preferences.set("name", name.value.trim());
    send({ do: "sit", name: name.value.trim() });
  };
  byId("just-watch").onclick = () => send({ do: "watch" });
  showScreen("join");
}
