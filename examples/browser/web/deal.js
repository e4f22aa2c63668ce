// The form and controls of the deal.
import { layTable, markSeat, showDeck, showHand } from "./felt.js";
import { button, byId, element, notice } from "./glue/dom.js";
import { Engine } from "./glue/engine.js";
import { narrateHand, narrateStep, sentence } from "./narrate.js";
import { Playback } from "./playback.js";

/** @import { Command, Hand, Message, Step } from "./messages.js" */

// In milliseconds: a new kind of step needs reading, and its repeats only a glance.
const hold = { fresh: 3000, repeat: 600 };

/** @param {string} id */
const select = (id) => byId(id, HTMLSelectElement);
const players = () => Number(select("players").value);
/** @param {number} seat */
const seatOption = (seat) => new Option(`Seat ${seat}`, String(seat));
const newPlayback = () => new Playback((waiting) => (byId("working").hidden = !waiting || byId("deal").dataset.state !== "running"));

const story = byId("story");
let playback = newPlayback();
/** @type {Engine<Command, Message> | undefined} */
let engine;
/** Takes the messages of the deal that the engine is working on. @type {((message: Message) => void) | undefined} */
let dealing;

/** Returns the engine, which is started anew if it has failed or been stopped. */
function running() {
  if (engine) return engine;
  /** @type {Engine<Command, Message>} */
  const started = new Engine((/** @type {Message} */ message) => {
    // The first group is in the page already.
    if (message.groups) select("group").append(...message.groups.slice(select("group").length).map((name) => new Option(name)));
    else dealing?.(message);
  }, ({ title, advice }) => {
    engine = dealing = undefined;
    fail(title, advice);
  });
  started.send({ do: "groups" });
  return (engine = started);
}

/** @param {"idle" | "running" | "done" | "failed"} state */
function setState(state) {
  const active = state === "running";
  // Hiding the focused control would send the keyboard back to the top of the page.
  const focused = byId("controls").contains(document.activeElement);
  byId("deal").dataset.state = state;
  byId("controls").hidden = byId("working").hidden = !active;
  byId("viewing").hidden = state !== "done";
  if (!active) playback.close();
  if (!active && focused) byId(state === "done" ? "viewer" : "start").focus({ preventScroll: true });
}

/** @type {(heading: string, detail: string) => void} */
function fail(heading, detail) {
  setState("failed");
  notice(story, "bad", heading, detail);
  story.append(button("Try again", deal));
}

/** @param {boolean} on */
function play(on) {
  playback.playing = on;
  byId("pause").textContent = on ? "Pause" : "Play";
}

/** @type {(heading: string, detail: string) => void} */
function reset(heading, detail) {
  // A busy worker reads no messages, so the only way to stop a deal is to end it.
  if (dealing) {
    engine?.stop();
    engine = dealing = undefined;
  }
  running();
  setState("idle");
  layTable(players());
  byId("steps").replaceChildren();
  notice(story, "", heading, detail);
}

const standBy = () => reset("Ready", "Choose a table and press Deal. Make a seat misbehave to see the others catch it.");

/** @param {Step} step */
function showStep(step) {
  const { state, tone, heading, detail } = narrateStep(step);
  markSeat(step.seat, state, Boolean(step.cause));
  if (step.deck) showDeck(step.deck, `Seat ${step.seat}’s ${step.cause ? "refused " : ""}shuffle, coloured by ciphertext`);
  notice(story, tone, heading, detail);
  byId("steps").append(element("li", tone, heading));
}

/** @type {(hand: Hand, fault: Step | undefined, milliseconds: number) => void} */
function finish(hand, fault, milliseconds) {
  const viewer = select("viewer");
  const show = () => showHand(hand, viewer.value === "" ? null : Number(viewer.value));
  viewer.replaceChildren(new Option("Every seat at once", ""), ...hand.views.flatMap((view, seat) => (view ? seatOption(seat) : [])));
  viewer.onchange = show;
  show();
  notice(story, ...narrateHand(hand, fault, milliseconds));
  setState("done");
}

function deal() {
  reset("Taking seats…", "Each seat makes its own secret keys.");
  playback = newPlayback();
  setState("running");
  play(true);
  /** @type {Step | undefined} */
  let fault;
  let previous = "";
  dealing = ({ step, hand, error, milliseconds }) => {
    if (step) {
      if (step.cause) fault = step;
      playback.add(() => showStep(step), step.cause || step.action !== previous ? hold.fresh : hold.repeat);
      previous = step.action;
      return;
    }
    dealing = undefined;
    if (hand) playback.add(() => finish(hand, fault, milliseconds));
    else fail("The deal failed", sentence(error ?? ""));
  };
  running().send({ do: "deal", group: select("group").value, players: players(), fault: select("fault").value, cheat: Number(select("cheat").value) });
  byId("stage").scrollIntoView({ block: "start" });
}

function fitForm() {
  const cheat = select("cheat");
  const chosen = Math.min(Number(cheat.value || 1), players() - 1);
  cheat.replaceChildren(...Array.from({ length: players() }, (_, seat) => seatOption(seat)));
  cheat.value = String(chosen);
  cheat.disabled = select("fault").value === "";
  byId("slow").hidden = select("group").selectedIndex === 0;
  standBy();
}

byId("setup").onchange = fitForm;
byId("setup").onsubmit = (event) => {
  event.preventDefault();
  deal();
};
byId("pause").onclick = () => play(!playback.playing);
byId("next").onclick = () => {
  play(false);
  playback.next();
};
byId("skip").onclick = () => playback.skip();
byId("stop").onclick = standBy;
fitForm();
