// The table's screen. It draws what the engine sends, and knows no rules.
import { prose } from "../glue/cards.js";
import { byId, element, fill } from "../glue/dom.js";
import { describe } from "../join.js";
import { preferences } from "../screens.js";
import { Countdown } from "./countdown.js";
import { drawFelt } from "./felt.js";
import { Pacer } from "./pacer.js";
import { drawEnd, drawProof } from "./proof.js";
import { QuestionForm } from "./question.js";
import { addPlayed, drawLedger } from "./records.js";
import { RoomPanels } from "./room.js";
import { drawShare } from "./share.js";
import { setSideOpen, showNewest } from "./side.js";
import { announce, ring, stayAwake } from "./signals.js";

/** @import { End, Frame, Invite, Line, Message, Question, Room, Send, Terms, View } from "../messages.js" */
/** @import { Timed } from "./pacer.js" */

/**
 * Ties a box, which is ticked at first, to a preference.
 * @param {"sound" | "keys"} key
 */
function setting(key) {
  const box = byId(key, HTMLInputElement);
  box.checked = preferences.get(key) !== "off";
  box.onchange = () => preferences.set(key, box.checked ? "on" : "off");
  return box;
}

const typing = () => document.activeElement?.matches("input:not([type=range], [type=checkbox])") === true;

/** @param {Line} line */
const isNews = ({ kind }) => kind === "happening" || kind === "fault" || kind === "outcome";

export class Table {
  #pacer = new Pacer((frame, skipped) => this.#draw(frame, skipped), () => this.#conclude());
  #sound = setting("sound");
  #keys = setting("keys");
  #playing = new AbortController();
  /** @type {QuestionForm | undefined} */
  #form;
  /** @type {View | undefined} */
  #view;
  /** The end, until the views before it have been shown. @type {End | undefined} */
  #end;
  #title = "Table";
  #warning = "";
  /** @type {Invite | undefined} */
  #invite;
  #countdown = new Countdown();
  #panels;
  #send;

  /** @param {Send} send */
  constructor(send) {
    this.#send = send;
    this.#panels = new RoomPanels(send);
    byId("download").onclick = () => send({ do: "log" });
    byId("felt").onclick = () => this.#pacer.hurry();
    addEventListener("keydown", (event) => {
      const plain = !event.ctrlKey && !event.metaKey && !event.altKey && !event.repeat;
      const listening = this.#keys.checked && !typing() && !byId("confirm", HTMLDialogElement).open;
      if (plain && listening && this.#form?.press(event.key.toLowerCase())) event.preventDefault();
    });
  }

  /** @param {Terms} terms */
  begin(terms) {
    document.title = byId("title").textContent = this.#title = terms.title;
    byId("table").dataset.role = terms.role;
    if (terms.role === "finished") return;
    byId("rules").textContent = describe(terms);
    byId("trust").textContent = [terms.trust, ...(terms.risks ?? [])].join("\n");
    byId("lobby").hidden = terms.role === "practice" || this.#view !== undefined;
    byId("status").textContent = terms.role === "watcher" ? "You are watching." : "";
    fill(byId("roster"));
    stayAwake(this.#playing.signal);
  }

  /** @param {Invite} invite */
  share(invite) {
    this.#invite = invite;
    fill(byId("lobby-share"), drawShare(invite, false));
    fill(byId("side-share"), element("h2", "", "Invite"), drawShare(invite, true));
  }

  /** @param {NonNullable<Message["notice"]>} notice */
  notify({ kind, text }) {
    if (kind !== "progress") {
      this.#warning = kind === "warning" ? text : "";
    } else if (!this.#view) {
      byId("roster").append(element("li", "", text));
      announce(text);
    }
    this.#drawWarning();
  }

  /** @param {Frame} frame */
  show(frame) {
    this.#panels.drawChat(frame.view.room);
    this.#pacer.add(frame);
  }

  /**
   * Shows the chat at once. The rest waits for the cards, since an offer to rebuy would give away who loses.
   * @param {Room} room
   */
  showRoom(room) {
    this.#panels.drawChat(room);
    if (!this.#pacer.amend(room)) this.#drawRoom(room);
  }

  /** @param {number} id */
  withdraw(id) {
    this.#pacer.withdraw(id);
    if (this.#form?.id === id) this.#ask(undefined);
  }

  /** @param {End} end */
  end(end) {
    this.#end = end;
    if (this.#pacer.empty) this.#conclude();
  }

  close() {
    this.#pacer.close();
    this.#playing.abort();
    this.#countdown.set(undefined);
    this.#ask(undefined);
  }

  /** @param {Uint8Array<ArrayBuffer>} log */
  download(log) {
    const link = element("a", "");
    link.href = URL.createObjectURL(new Blob([log], { type: "application/octet-stream" }));
    link.download = `table-${new Date().toISOString().slice(0, 10)}.log`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }

  #conclude() {
    const end = this.#end;
    if (!end) return;
    this.#end = undefined;
    this.close();
    setSideOpen(false);
    byId("table").classList.add("ended");
    for (const id of ["idle", "lobby", "posts", "side-share", "say", "warning"]) byId(id).hidden = true;
    const invite = this.#invite?.play ? this.#invite.own : byId("table").dataset.role === "finished" && location.hash;
    const rejoin = () => {
      history.replaceState(null, "");
      this.#send({ do: "forget", invite: invite || "" });
    };
    drawEnd(end, () => this.#send({ do: "log" }), invite ? rejoin : undefined);
  }

  #drawWarning() {
    const box = byId("warning"), text = this.#warning || (this.#view?.notice ?? "");
    if (box.textContent !== text) box.textContent = text;
    box.hidden = text === "";
  }

  /** @type {(frame: Timed, skipped: boolean) => void} */
  #draw(frame, skipped) {
    const { view } = frame;
    frame.played?.forEach((played) => addPlayed(played, view.seat));
    const refusal = view.news?.findLast((line) => line.kind === "refusal");
    if (!view.behind) view.news?.filter((line) => line.kind === "heading" || isNews(line)).forEach(({ text }) => announce(text));
    if (view.question || !skipped) this.#drawView(frame);
    if (view.question) this.#ask(view.question);
    if (refusal) byId("refusal").textContent = refusal.text;
  }

  /** @param {Timed} frame */
  #drawView(frame) {
    const { view } = frame;
    this.#view = view;
    byId("table").dataset.hand = String(view.hand);
    byId("table").dataset.stage = view.stage ?? "";
    const [name, ...details] = view.title.split(" · ");
    fill(byId("title"), name, " ", element("small", "", details.join(" · ")));
    drawFelt(view);
    this.#countdown.set(view.clock);
    byId("tab-ledger").hidden = !view.ledger;
    fill(byId("panel-ledger"), view.ledger && drawLedger(view.ledger));
    drawProof(frame);
    this.#drawWarning();

    const story = view.story ?? [];
    fill(byId("story"), ...story.map(({ kind, text }) => element("li", kind, ...prose(text))));
    showNewest("story");
    fill(byId("ticker"), ...prose(view.result ?? story.findLast(isNews)?.text ?? ""));
    byId("ticker").classList.toggle("result", view.result !== undefined);
    this.#drawRoom(view.room);
  }

  /**
   * Offers the posts, and says what the table is waiting for. Until play begins, the invitation covers the felt.
   * @param {Room} room
   */
  #drawRoom(room) {
    const view = this.#view, { phase, wait = "", own } = room;
    this.#panels.drawPosts(room);
    if (!view) return;
    const gathering = phase === "gathering" && !view.behind;
    byId("lobby").hidden = !gathering;
    if (gathering) fill(byId("roster"), ...view.seats.map((seat) => seat.presence !== "gone" && element("li", "", element("bdi", "", seat.name))));

    const awaited = view.seats.filter((seat, number) => seat.turn && number !== view.seat).map((seat) => seat.name);
    const waiting = awaited.length > 0 ? `Waiting for ${new Intl.ListFormat("en").format(awaited)}` : "";
    const standing = [own, wait].filter(Boolean).join(" ");
    const text = view.behind ? `Checking the earlier hands: hand ${view.hand}…` : standing || (view.done && view.verdict) || waiting;
    if (standing && text !== byId("status").textContent && !view.behind) announce(text);
    byId("status").textContent = text;
    byId("their-time").hidden = text !== waiting;
  }

  /** @param {Question | undefined} question */
  #ask(question) {
    this.#form?.close();
    const held = this.#view?.seats[this.#view.seat]?.piles?.flatMap((pile) => pile.cards ?? []) ?? [];
    this.#form = question && new QuestionForm(question, held, (answer) => {
      this.#send({ do: "answer", id: question.id, answer });
      this.#ask(undefined);
      byId("status").textContent ||= "Sending your move…";
    });
    byId("idle").hidden = question !== undefined;
    byId("refusal").textContent = "";
    byId("table").classList.toggle("asked", question !== undefined);
    document.title = question ? `● Your turn · ${this.#title}` : this.#title;
    if (!question) return;
    if (this.#sound.checked && !question.problem) ring();
    announce([question.title || "Your turn.", question.problem, question.prompt].filter(Boolean).join(" "));
    // Someone who is writing a message or confirming something keeps the keyboard.
    if (typing() || byId("confirm", HTMLDialogElement).open) return;
    setSideOpen(false);
    byId("question").focus({ preventScroll: true });
  }
}
