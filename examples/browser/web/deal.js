// The form and controls of the deal.
import { byId, element, notice, sentence } from "./dom.js";
import { Engine } from "./engine.js";
import { layTable, markSeat, showDeck, showHand } from "./felt.js";
import { narrateHand, narrateStep } from "./narrate.js";
import { Playback } from "./playback.js";

// In milliseconds: a new kind of step needs reading, and its repeats only a glance.
const hold = { fresh: 3000, repeat: 600 };

const engine = new Engine();
const story = byId("story");
let playback = new Playback();

const players = () => Number(byId("players").value);
const seatOption = (seat) => new Option(`Seat ${seat}`, seat);

function setState(state) {
  const running = state === "running";
  // Hiding the focused control would send the keyboard back to the top of the page.
  const focused = byId("controls").contains(document.activeElement);
  byId("deal").dataset.state = state;
  byId("controls").hidden = !running;
  byId("viewing").hidden = state !== "done";
  if (!running) playback.close();
  if (!running && focused) byId(state === "done" ? "viewer" : "start").focus({ preventScroll: true });
}

function play(on) {
  playback.playing = on;
  byId("pause").textContent = on ? "Pause" : "Play";
}

function reset(heading, detail) {
  engine.stop();
  setState("idle");
  layTable(players());
  byId("steps").replaceChildren();
  notice(story, "", heading, detail);
}

const standBy = () => reset("Ready", "Choose a table and press Deal. Make a seat misbehave to see the others catch it.");

function showStep(step) {
  const { state, tone, heading, detail } = narrateStep(step);
  markSeat(step.seat, state, Boolean(step.cause));
  if (step.deck) showDeck(step.deck, `Seat ${step.seat}’s ${step.cause ? "refused " : ""}shuffle, coloured by ciphertext`);
  notice(story, tone, heading, detail);
  byId("steps").append(element("li", tone, heading));
}

function finish(hand, fault, milliseconds) {
  const viewer = byId("viewer");
  viewer.replaceChildren(new Option("Every seat at once", ""), ...hand.views.flatMap((view, seat) => (view ? seatOption(seat) : [])));
  viewer.onchange = () => showHand(hand, viewer.value === "" ? null : Number(viewer.value));
  viewer.onchange();
  notice(story, ...narrateHand(hand, fault, milliseconds));
  setState("done");
}

async function deal() {
  const request = { group: byId("group").value, players: players(), fault: byId("fault").value, cheat: Number(byId("cheat").value) };
  reset("Taking seats…", "Each seat makes its own secret keys.");
  const mine = (playback = new Playback());
  setState("running");
  play(true);
  let hand, fault, previous;
  try {
    const milliseconds = await engine.run("deal", JSON.stringify(request), ({ step, hand: last }) => {
      hand = last;
      if (!step) return;
      if (step.cause) fault = step;
      mine.add(() => showStep(step), step.cause || step.action !== previous ? hold.fresh : hold.repeat);
      previous = step.action;
    });
    if (milliseconds !== null) mine.add(() => finish(hand, fault, milliseconds));
  } catch (error) {
    setState("failed");
    notice(story, "bad", "The deal failed", sentence(error.message));
  }
}

function fitForm() {
  const cheat = byId("cheat");
  const chosen = Math.min(Number(cheat.value || 1), players() - 1);
  cheat.replaceChildren(...Array.from({ length: players() }, (_, seat) => seatOption(seat)));
  cheat.value = chosen;
  cheat.disabled = byId("fault").value === "";
  byId("slow").hidden = byId("group").selectedIndex === 0;
  standBy();
}

byId("setup").onchange = fitForm;
byId("setup").onsubmit = (event) => {
  event.preventDefault();
  deal();
  byId("felt").scrollIntoView({ block: "nearest" });
};
byId("pause").onclick = () => play(!playback.playing);
byId("next").onclick = () => {
  play(false);
  playback.next();
};
byId("skip").onclick = () => playback.skip();
byId("stop").onclick = standBy;
fitForm();
