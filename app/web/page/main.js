// Starts the engine, and passes its messages to the screens. The address says what to
// show: a table if its fragment is an invite, and otherwise the first page.
import "./glue/audit.js";
import { byId } from "./glue/dom.js";
import { Engine } from "./glue/engine.js";
import { showHome } from "./home.js";
import { showJoin } from "./join.js";
import { currentScreen, showProblem, showScreen } from "./screens.js";
import { Table } from "./table/table.js";

/** @import { Command, Invite, Message, Problem, Terms } from "./messages.js" */

/** @type {Engine<Command, Message>} */
const engine = new Engine(hear, fail);
/** @param {Command} command */
const send = (command) => engine.send(command);
const table = new Table(send);

// A tab that takes a seat tells the others, so that they stop at once. Safety does not
// rest on this: the storage refuses the writes of a tab that has lost its seat.
const tabs = new BroadcastChannel("seats");
/** @type {Invite | undefined} */
let invite;

/** @param {Problem} problem */
function fail(problem) {
  table.close();
  showProblem(problem, () => location.replace(`#${invite?.watch.split("#")[1]}`));
}

/** @param {Invite} given */
function arrive(given) {
  invite = given;
  // A reload now comes back here. The state outlives the site's storage, and so shows if that was cleared.
  const state = { seated: Boolean(given.play) };
  if (location.hash) history.replaceState(state, "", `#${given.own}`);
  else history.pushState(state, "", `#${given.own}`);
  if (given.play) tabs.postMessage(given.table);
  table.share(given);
}

tabs.addEventListener("message", ({ data }) => {
  if (!invite?.play || data !== invite.table) return;
  engine.stop();
  fail({ title: "This table is open in another tab", advice: "Your seat has moved there, with your cards. Only one tab can play it.", detail: "", remedy: "take-back" });
});

/** @param {Terms} terms */
function meet(terms) {
  if (terms.role === "visitor") return showJoin(terms, history.state?.seated === true, send);
  // Practice has no address of its own, but Back should still lead to the first page.
  if (terms.role === "practice") history.pushState(null, "", "#practice");
  table.begin(terms);
  showScreen("table");
}

/** @type {Record<import("./screens.js").Screen, string>} */
const refusalBoxes = { home: "plan-error", join: "join-error", table: "refusal", loading: "loading-note", problem: "problem-advice" };

/** @type {(message: Message, attachment?: Uint8Array<ArrayBuffer>) => void} */
function hear(message, attachment) {
  const { home, terms, notice, frame, room, withdrawn, end, refusal, problem } = message;
  // At a table, this answers only the wish to forget an old seat and take a new one.
  if (home && currentScreen() === "table") location.reload();
  else if (home) relay.then((address) => showHome(home, address, send));
  if (message.invite) arrive(message.invite);
  if (terms) meet(terms);
  if (notice) table.notify(notice);
  if (notice && currentScreen() === "loading") byId("loading-note").textContent = notice.text;
  if (frame) table.show(frame);
  if (room) table.showRoom(room);
  if (withdrawn) table.withdraw(withdrawn);
  if (attachment) table.download(attachment);
  if (refusal) byId(refusalBoxes[currentScreen()]).textContent = refusal;
  if (end) table.end(end);
  // A table that could not be made leaves its form as it was, to be put right.
  if (problem && currentScreen() === "home") byId("plan-error").textContent = `${problem.title}. ${problem.advice}`;
  else if (problem) fail(problem);
}

/** Returns this site's address if a relay answers there, and otherwise "". */
async function ownRelay() {
  const response = await fetch("site.json");
  /** @type {{ relay: boolean }} */
  const settings = await response.json();
  return settings.relay ? new URL("./", location.href).href : "";
}

const relay = ownRelay();
relay.then((address) => {
  if (location.hash === "#practice") history.replaceState(null, "", "./");
  if (location.hash && address) engine.callAhead(`${address.replace("http", "ws")}ws`); // as frame.Path has it
  send(location.hash ? { do: "open", invite: location.hash, relay: address } : { do: "home" });
}, (error) => fail({ title: "The page did not finish loading", advice: "Check your connection.", detail: String(error), remedy: "retry" }));

// Each address gets a fresh page, so nothing of one table is left over at the next.
addEventListener("hashchange", () => location.reload());
addEventListener("pageshow", (event) => event.persisted && location.reload());
