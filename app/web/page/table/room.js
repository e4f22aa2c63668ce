// What a participant can do besides moving: the chat, and posts such as sitting out. The
// view says which posts there are, and the engine judges them.
import { button, byId, capital, element, fill } from "../glue/dom.js";
import { confirmed } from "../screens.js";
import { markRead, setSideOpen } from "./side.js";
import { announce } from "./signals.js";

/** @import { ChatLine, PostOption, Room, Send } from "../messages.js" */

const chatKept = 200, peekTime = 4000;

export class RoomPanels {
  /** The posts that are drawn. Drawing the same again would lose the keyboard's place. */
  #drawn = "";
  #lastHeard = 0;
  #peekTimer = 0;
  #send;

  /** @param {Send} send */
  constructor(send) {
    this.#send = send;
    const field = byId("chat-text", HTMLInputElement);
    byId("say").onsubmit = (event) => {
      event.preventDefault();
      byId("refusal").textContent = "";
      if (field.value.trim()) send({ do: "post", post: { post: "chat", text: field.value } });
      field.value = "";
    };
  }

  /** @param {Room} room */
  drawChat({ posts = [], chat = [] }) {
    const chatting = posts.find((option) => option.name === "chat");
    byId("say").hidden = !chatting;
    if (chatting?.maxText) byId("chat-text", HTMLInputElement).maxLength = chatting.maxText;
    if (chatting || chat.length > 0) byId("tab-chat").hidden = byId("open-chat").hidden = false;
    chat.filter(({ id }) => id > this.#lastHeard).forEach((line) => this.#hear(line));
  }

  /** @param {Room} room */
  drawPosts({ posts = [] }) {
    const others = posts.filter((option) => option.name !== "chat"), key = JSON.stringify(others);
    if (key === this.#drawn) return;
    this.#drawn = key;
    fill(byId("posts"), ...others.map((option) => this.#control(option)));
    fill(byId("quick-posts"), ...others.filter((option) => option.urgent).map((option) => this.#control(option)));
  }

  /** @param {ChatLine} line */
  #hear({ id, name, text }) {
    const list = byId("chat"), peek = byId("chat-peek");
    this.#lastHeard = id;
    list.append(name ? element("li", "", element("bdi", "", name), " ", element("bdi", "", text)) : element("li", "aside", text));
    if (list.childElementCount > chatKept) list.firstElementChild?.remove();
    announce(name ? `${name} says: ${text}` : text);
    if (name) byId("table").classList.add("unread");
    markRead();
    if (!name || list.offsetParent !== null) return;
    fill(peek, element("b", "", element("bdi", "", name)), " ", element("bdi", "", text));
    peek.hidden = false;
    clearTimeout(this.#peekTimer);
    this.#peekTimer = setTimeout(() => (peek.hidden = true), peekTime);
  }

  /** @param {PostOption} option */
  #control({ name, label, urgent, caution, targets }) {
    const chooser = targets && element("select", "", ...targets.map((target) => new Option(target.name, String(target.seat))));
    const press = button(capital(label), async () => {
      const seat = chooser && Number(chooser.value), whom = chooser ? `${chooser.selectedOptions[0]?.text}: ` : "";
      if (caution && !(await confirmed(whom + caution, capital(label)))) return;
      byId("refusal").textContent = "";
      this.#send({ do: "post", post: { post: name, seat } });
      setSideOpen(false);
    }, urgent ? "primary" : "");
    press.value = name;
    chooser?.setAttribute("aria-label", `Whom to ${label}`);
    return chooser ? element("div", "row", chooser, press) : press;
  }
}
