// Words the steps of a deal.
import { capital, count } from "./glue/dom.js";

/** @import { Hand, Step } from "./messages.js" */

/** @param {string} text */
export const sentence = (text) => `${capital(text)}.`;

/** For each action: the seat's new state, what it did, and why. @type {Record<string, (cards: string) => [string, string, string]>} */
const accepted = {
  confirm: () => ["signed", "signs the terms", "Every seat signs the same rules and roster, so none can dispute them later."],
  shuffle: (cards) => ["shuffled", `shuffles and locks ${cards}`,
    "It encrypts every card with its secret key and reorders them, with a zero-knowledge proof that none was added, lost or changed. Each other seat checks that proof."],
  relock: (cards) => ["relocked", `changes its lock on ${cards}`, "It proves that only the key has changed."],
  strip: (cards) => ["unlocked", `takes its lock off ${cards}`,
    "It unlocks the board and the others’ cards, and proves that it used the key it shuffled with. The last lock on its own cards comes off in private."],
  seal: (cards) => ["sealed", `seals ${cards}`,
    "On the board and the others’ cards it swaps its lock for one whose key it can give away, and proves that nothing else changed. Nobody can read a card yet."],
  unseal: (cards) => ["unlocked", `gives up the key to ${cards}`,
    "The seats’ keys are held back until all are in, and then appear together. So no seat can see a card first and back out. The last lock on its own cards comes off in private."],
  recover: () => ["recovering", "helps to rebuild the deck",
    "The deck bears the lock of a seat that is out, so the rest make one that they can open without it. This too is proved."],
};

/**
 * Returns the seat's new state, and the tone, heading and detail that tell of a step.
 * @param {Step} step
 */
export function narrateStep({ seat, action, cards, cause, reason = "" }) {
  if (!cause) {
    const [state, deed, detail] = accepted[action]?.(count(cards, "card")) ?? ["moved", `makes a step: ${action}`, ""];
    return { state, tone: "", heading: `Seat ${seat} ${deed}`, detail };
  }
  if (cause === "cheated") {
    return {
      state: "caught", tone: "bad", heading: `Seat ${seat} is caught cheating`,
      detail: `Its ${action} is refused (${reason}). It signed that message, so anyone can check the charge. The others go on without it.`,
    };
  }
  return { state: "timed out", tone: "warn", heading: `Seat ${seat} has gone`, detail: `${sentence(reason)} The others go on without it.` };
}

/**
 * Returns the tone, heading and paragraphs that sum up a hand.
 * @param {Hand} hand
 * @param {Step | undefined} fault
 * @param {number} milliseconds
 * @returns {[string, string, ...string[]]}
 */
export function narrateHand(hand, fault, milliseconds) {
  const cost = `All ${count(hand.views.length, "seat")} ${fault ? "and an auditor" : "together"} took ${(milliseconds / 1000).toFixed(2)}\u00a0s in this browser, ` +
    `and the log is ${(hand.bytes / 1000).toFixed(1)} kB in ${hand.entries} entries.`;
  if (hand.void) return ["warn", "The hand is void", sentence(hand.void), cost];
  if (!fault) return ["good", "Dealt, and every proof holds", "Each seat can read its own two cards and the board, and nothing else.", cost];
  const witnesses = count(hand.witnesses, "other seat");
  const why = fault.cause === "cheated" ? `${witnesses} refused its ${fault.action} (${fault.reason}).` : `${witnesses} timed it out.`;
  return ["warn", `Dealt without seat ${fault.seat}`, why, cost];
}
