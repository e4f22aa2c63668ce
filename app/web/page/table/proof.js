// Says what has been verified, in a player's words, and how the table ended.
import { tones } from "../glue/audit.js";
import { prose } from "../glue/cards.js";
import { button, byId, count, element, fill } from "../glue/dom.js";
import { drawLedger } from "./records.js";

/** @import { End, Frame } from "../messages.js" */

/** @param {Frame} frame */
export function drawProof({ view, steps }) {
  const badge = byId("verified");
  badge.hidden = !view.proved || view.shuffles === 0;
  badge.textContent = `✓ ${count(view.shuffles, "shuffle")} checked`;
  const proved = [
    view.shuffles > 0 && `This hand's deck was shuffled ${count(view.shuffles, "time")}, by the players in turn. Each proved that no card was added, removed or swapped.`,
    "Nobody knows the deck's order, as long as one player shuffled honestly.",
    "Every card that was turned over came with a proof that it is the card which was dealt.",
    view.seat >= 0 && "Your own cards were unlocked only on this device.",
  ];
  const unproved = ["At this table the shuffles are checked only after each hand, when everyone sees all the cards."];
  const checks = [...(view.proved ? proved : unproved), `Every move is signed by its player. ${count(steps, "step")} checked since this page opened.`];
  fill(byId("checks"), ...checks.map((text) => text && element("li", "", text)));
}

/** @type {Record<End["verdict"], string>} */
const headings = {
  complete: "Every shuffle, card and move checked out",
  timeouts: "No cheating found, but someone was timed out",
  truncated: "What there is of this table checked out",
  cheated: "Someone was caught cheating",
  "": "",
};

/**
 * @param {End} end
 * @param {() => void} download
 * @param {(() => void) | undefined} rejoin Takes a new seat at the same table.
 */
export function drawEnd({ verdict, meaning, summary, findings, ledger, head }, download, rejoin) {
  const box = byId("ending");
  box.dataset.verdict = verdict;
  const details = element("details", "", element("summary", "", headings[verdict]),
    ...[meaning, ...(findings ?? [])].map((text) => element("p", "hint", text)),
    head !== "" && element("p", "hint", "Every player should have this same fingerprint of the table: ", element("code", "", head)));
  details.open = verdict === "cheated";
  fill(box,
    element("h2", "", verdict ? "The game is over" : "You have left the table"),
    element("p", "summary", ...prose(summary)),
    ledger && drawLedger(ledger),
    verdict !== "" && element("div", `notice ${tones[verdict]}`, details),
    element("div", "row", button("Download the log", download),
      rejoin && !verdict ? button("Join again", rejoin, "primary") : button("First page", () => location.assign("./"), "primary")));
  box.hidden = false;
  box.focus({ preventScroll: true });
}
