// Draws the question that the participant has now, and turns taps and keys into an answer.
import { card, prose } from "../glue/cards.js";
import { button, byId, capital, element, fill } from "../glue/dom.js";
import { confirmed } from "../screens.js";

/** @import { Amount, Answer, Candidate, Option, Question } from "../messages.js" */

/**
 * A Choice is one option's button, and whatever else that option needs.
 * @typedef {{ option: Option, press: HTMLButtonElement, field?: HTMLInputElement, extras?: HTMLElement, key?: string }} Choice
 */

// The buttons of one question lie where those of the last did, so for this many
// milliseconds a tap is taken for the second half of a double one.
const settleTime = 300;

/** A form is one question on the screen. */
export class QuestionForm {
  #form = byId("question", HTMLFormElement);
  /** The names of the cards that are picked, in the order of picking. @type {string[]} */
  #picked = [];
  /** @type {Map<string, HTMLButtonElement>} */
  #cards = new Map();
  #hint = element("p", "hint");
  #choices;
  #question;
  #reply;
  #open = true;

  /**
   * @param {Question} question
   * @param {(answer: Answer) => void} reply
   */
  constructor(question, reply) {
    this.#question = question;
    this.#reply = reply;
    this.#choices = question.options.map((option) => this.#choice(option));
    this.#assignKeys();
    const prompt = element("p", "", element("strong", "", question.title || "Your turn."), " ", ...prose(question.prompt ?? ""));
    prompt.id = "prompt";
    const candidates = question.cards ?? [];
    fill(this.#form,
      element("div", "asking", prompt, element("span", "seconds")),
      question.problem !== undefined && element("p", "error", capital(question.problem)),
      candidates.length > 0 && element("div", "cards picker", ...candidates.map((candidate) => this.#candidate(candidate))),
      candidates.length > 0 && this.#hint,
      ...this.#choices.map(({ extras }) => extras),
      element("div", "options", ...this.#choices.map(({ press }) => press)));
    this.#hint.setAttribute("role", "status");
    this.#form.onsubmit = (event) => event.preventDefault();
    this.#form.hidden = false;
    this.#refresh();
    delete this.#form.dataset.ready;
    setTimeout(() => this.#open && (this.#form.dataset.ready = String(question.id)), settleTime);
  }

  get id() {
    return this.#question.id;
  }

  close() {
    this.#open = false;
    this.#form.hidden = true;
    this.#form.replaceChildren();
    delete this.#form.dataset.ready;
  }

  /**
   * Acts on a key, and reports whether it is one of the question's. The key of an option
   * that takes a number leads to its field, where Enter confirms.
   * @param {string} key
   */
  press(key) {
    const choice = this.#choices.find((other) => other.key === key);
    if (choice?.field) choice.field.select();
    else choice?.press.click();
    choice?.field?.focus();
    return choice !== undefined;
  }

  #assignKeys() {
    const taken = new Set();
    for (const choice of this.#choices) {
      choice.key = choice.option.keys?.find((key) => key.length === 1 && !taken.has(key));
      taken.add(choice.key);
      if (choice.key) choice.press.setAttribute("aria-keyshortcuts", choice.key);
    }
  }

  /** @type {(option: Option) => Choice} */
  #choice(option) {
    /** @type {Choice} */
    const choice = { option, press: button("", () => this.#choose(choice), "option") };
    choice.press.value = option.name;
    const { amount } = option;
    if (!option.numbers && (!amount || amount.min === amount.max)) return choice;
    const field = element("input", "");
    field.autocomplete = "off";
    field.setAttribute("aria-label", amount?.label ?? option.label ?? option.name);
    field.addEventListener("input", () => this.#refresh());
    field.onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      choice.press.click();
    };
    field.placeholder = amount ? "" : "Numbers, such as 2 0";
    choice.field = field;
    choice.extras = amount ? this.#slider(amount, field) : element("div", "row", field);
    return choice;
  }

  /** @type {(amount: Amount, field: HTMLInputElement) => HTMLElement} */
  #slider({ min, max, step = 1, presets = [], label = "amount" }, field) {
    // Small amounts are the usual ones, so the scale is quadratic and gives them more room.
    const notches = 100, slider = element("input", "");
    /** @param {number} value */
    const place = (value) => {
      slider.value = String(Math.sqrt(Math.max(value - min, 0) / (max - min)) * notches);
      slider.setAttribute("aria-valuetext", String(value));
    };
    /** @param {number} value */
    const set = (value) => {
      field.value = String(Math.min(Math.max(value, min), max));
      place(Number(field.value));
      this.#refresh();
    };
    Object.assign(slider, { type: "range", min: 0, max: notches, step: "any" });
    slider.setAttribute("aria-label", label);
    slider.oninput = () => {
      const part = (slider.valueAsNumber / notches) ** 2;
      set(part === 1 ? max : min + Math.round((part * (max - min)) / step) * step);
    };
    /** @param {KeyboardEvent} event */
    const nudge = (event) => {
      const sideways = event.target === slider ? { ArrowRight: step, ArrowLeft: -step } : {};
      const change = new Map(Object.entries({ ArrowUp: step, ArrowDown: -step, ...sideways })).get(event.key);
      if (change === undefined) return;
      event.preventDefault();
      set((Number(field.value) || min) + change);
    };
    slider.addEventListener("keydown", nudge);
    field.addEventListener("keydown", nudge);
    field.addEventListener("input", () => place(Number(field.value) || min));
    field.inputMode = "numeric";
    field.value = String(min);
    place(min);
    const shortcuts = [{ name: "min", amount: min }, ...presets].map((preset) => button(capital(preset.name), () => set(preset.amount)));
    return element("div", "amount", element("div", "presets", ...shortcuts), slider, field);
  }

  /** @param {Candidate} candidate */
  #candidate({ name, card: face, note, refusal }) {
    const picks = this.#question.options.flatMap(({ pick }) => pick ?? []);
    const most = Math.max(...picks.map((pick) => pick.max));
    const made = button("", () => {
      const others = this.#picked.filter((other) => other !== name);
      const adding = others.length === this.#picked.length;
      this.#picked = adding ? [...others, name].slice(-most) : others;
      const refused = picks.some((pick) => !pick.from?.includes(name));
      fill(this.#hint, ...prose(adding ? [note, refused && refusal].filter(Boolean).join(" · ") : ""));
      this.#refresh();
    });
    made.append(card(face));
    this.#cards.set(name, made);
    return made;
  }

  /**
   * Returns the answer that a choice makes now, unless something is missing or out of range.
   * @param {Choice} choice
   */
  #answer({ option: { name, amount, pick, numbers }, field }) {
    /** @type {Answer} */
    const answer = { choose: name };
    const typed = field?.value.normalize("NFKC").trim() ?? String(amount?.min);
    if (amount) {
      answer.amount = Number(typed);
      if (!/^\d+$/.test(typed) || answer.amount < amount.min || answer.amount > amount.max) return undefined;
    } else if (numbers) {
      answer.numbers = typed.split(/[\s,]+/).filter(Boolean).map(Number);
      if (!answer.numbers.every(Number.isSafeInteger)) return undefined;
    }
    if (pick) {
      answer.cards = this.#picked;
      const fits = this.#picked.length >= pick.min && this.#picked.length <= pick.max;
      if (!fits || !this.#picked.every((picked) => pick.from?.includes(picked))) return undefined;
    }
    return answer;
  }

  /** @type {(option: Option, answer?: Answer) => string} */
  #label({ name, label = name, amount, pick }, answer) {
    if (amount) return `${amount.label ?? label} ${answer?.amount?.toLocaleString("en") ?? `${amount.min}–${amount.max}`}`;
    if (pick?.none && this.#picked.length === 0) return pick.none;
    return pick && pick.max > 1 && this.#picked.length > 0 ? `${label} (${this.#picked.length})` : label;
  }

  #refresh() {
    const ordered = this.#question.options.some(({ pick }) => pick?.ordered);
    for (const [name, made] of this.#cards) {
      const position = this.#picked.indexOf(name) + 1;
      made.setAttribute("aria-pressed", String(position > 0));
      made.dataset.order = ordered && position > 0 ? String(position) : "";
    }
    for (const choice of this.#choices) {
      const answer = this.#answer(choice);
      choice.press.disabled = answer === undefined;
      fill(choice.press, ...prose(capital(this.#label(choice.option, answer))));
    }
  }

  /** @param {Choice} choice */
  async #choose(choice) {
    const answer = this.#answer(choice), { caution, name, label = name } = choice.option;
    if (!answer || !this.#form.dataset.ready) return;
    if (caution && !(await confirmed(caution, `${capital(label)} anyway`))) return;
    if (this.#open) this.#reply(answer);
  }
}
