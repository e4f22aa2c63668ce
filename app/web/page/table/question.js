// Draws the question that the participant has now, and turns taps and keys into an answer.
import { card, prose } from "../glue/cards.js";
import { button, byId, capital, element, fill } from "../glue/dom.js";
import { confirmed } from "../screens.js";
import { drawAmount } from "./amount.js";

/** @import { Answer, Candidate, Option, Question } from "../messages.js" */

/**
 * A Choice is one option's button, and the field that it reads.
 * @typedef {{ option: Option, press: HTMLButtonElement, field?: HTMLInputElement, key?: string }} Choice
 */

// The buttons of one question lie where those of the last did, so for this many
// milliseconds a tap is taken for the second half of a double one.
const settleTime = 300;

/** @param {Option} option */
const hasRange = ({ amount }) => amount !== undefined && amount.min < amount.max;

/** A form is one question on the screen. */
export class QuestionForm {
  #form = byId("question", HTMLFormElement);
  /** The names of the cards that are picked, in the order of picking. @type {string[]} */
  #picked = [];
  /** @type {Map<string, HTMLButtonElement>} */
  #cards = new Map();
  #hint = element("p", "hint");
  // All the options share these fields, so that six bids need no more room than one bet.
  #amount = this.#field("Amount");
  #numbers = this.#field("Numbers");
  /** The choice whose key was pressed last. @type {Choice | undefined} */
  #keyed;
  #choices;
  #question;
  #reply;
  #open = true;

  /**
   * @param {Question} question
   * @param {string[]} held The participant's cards as the felt has them. Those on offer keep that order.
   * @param {(answer: Answer) => void} reply
   */
  constructor(question, held, reply) {
    this.#question = question;
    this.#reply = reply;
    this.#choices = question.options.map((option) => this.#choice(option));
    this.#assignKeys();
    const prompt = element("p", "", element("strong", "", question.title || "Your turn."), " ", ...prose(question.prompt ?? ""));
    prompt.id = "prompt";
    const candidates = (question.cards ?? []).toSorted((a, b) => held.indexOf(a.card) - held.indexOf(b.card));
    const ranges = question.options.filter(hasRange).flatMap(({ amount }) => amount ?? []);
    this.#numbers.placeholder = "Numbers, such as 2 0";
    fill(this.#form,
      element("div", "asking", prompt, element("span", "seconds")),
      question.problem !== undefined && element("p", "error", capital(question.problem)),
      candidates.length > 0 && element("div", "cards picker", ...candidates.map((candidate) => this.#candidate(candidate))),
      candidates.length > 0 && this.#hint,
      ranges.length > 0 && drawAmount(ranges, this.#amount, () => this.#refresh()),
      question.options.some(({ numbers }) => numbers) && element("div", "row", this.#numbers),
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
    this.#keyed = choice ?? this.#keyed;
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
    const field = option.numbers ? this.#numbers : hasRange(option) ? this.#amount : undefined;
    /** @type {Choice} */
    const choice = { option, field, press: button("", () => this.#choose(choice), "option") };
    choice.press.value = option.name;
    return choice;
  }

  /**
   * Makes a field in which Enter confirms: the option whose key led there, or else the only one that it serves.
   * @param {string} label
   */
  #field(label) {
    const field = element("input", "");
    field.autocomplete = "off";
    field.setAttribute("aria-label", label);
    field.addEventListener("input", () => this.#refresh());
    field.onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      const served = this.#choices.filter((choice) => choice.field === field);
      (served.length === 1 ? served[0] : served.find((choice) => choice === this.#keyed))?.press.click();
    };
    return field;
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
    made.classList.toggle("barred", picks.every((pick) => !pick.from?.includes(name)));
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
