// The ledger, and the hands that have been played.
import { card, die, prose } from "../glue/cards.js";
import { byId, element } from "../glue/dom.js";

/** @import { Ledger, Pile, PlayedHand } from "../messages.js" */

/** @param {number} n */
const chips = (n) => n.toLocaleString("en");

/** @param {Ledger} ledger */
export function drawLedger({ accounts, payments }) {
  const all = accounts ?? [];
  /** @param {number} seat */
  const name = (seat) => element("bdi", "", all[seat]?.name ?? "");
  const rows = all.map((account) => ({ ...account, net: account.stack - account.bought })).sort((a, b) => b.net - a.net).map(({ seat, bought, stack, net }) =>
    element("tr", "", element("th", "", name(seat)), element("td", "", chips(bought)), element("td", "", chips(stack)),
      element("td", net > 0 ? "good" : net < 0 ? "bad" : "", net.toLocaleString("en", { signDisplay: "exceptZero" }).replace("-", "−"))));
  const head = element("tr", "", ...["Player", "Bought", "Has", "Net"].map((label) => element("th", "", label)));
  const debts = payments.map(({ from, to, amount }) => element("li", "", name(from), " pays ", element("b", "", chips(amount)), " to ", name(to)));
  return element("div", "ledger",
    element("table", "", element("thead", "", head), element("tbody", "", ...rows)),
    element("ul", "", ...debts, debts.length === 0 && element("li", "", "Nobody owes anything.")));
}

const handsKept = 100;

/** @type {(label: string, piles: Pile[] | undefined) => HTMLElement | false} */
function cardRow(label, piles = []) {
  const faces = piles.filter((pile) => !pile.stacked).flatMap(({ cards, sides }) => (cards ?? []).map((name) => (sides ? die(name, sides) : card(name))));
  return faces.length > 0 && element("div", "", element("small", "hint", label), element("div", "cards", ...faces));
}

/**
 * Adds a hand to the top of the list.
 * @param {PlayedHand} played
 * @param {number} own The participant's seat.
 */
export function addPlayed({ hand, table, story, result }, own) {
  const details = element("details", "", element("summary", "", element("b", "", `${hand}. `), ...prose(result)));
  // Few hands are ever opened, so each is drawn only then.
  details.addEventListener("toggle", () => details.append(element("div", "",
    cardRow("Yours", table.seats[own]?.piles), cardRow("On the table", table.piles),
    element("ol", "log", ...(story ?? []).map(({ kind, text }) => element("li", kind, ...prose(text)))))), { once: true });
  const list = byId("earlier");
  list.prepend(details);
  if (list.childElementCount > handsKept) list.lastElementChild?.remove();
}
