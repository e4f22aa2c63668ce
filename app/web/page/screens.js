// Switches between the page's screens, and has what several of them need.
import { button, byId, fill } from "./glue/dom.js";

/** @import { Problem } from "./messages.js" */

/** @typedef {"loading" | "problem" | "home" | "join" | "table"} Screen */

/** @type {Screen} */
let present = "loading";

export const currentScreen = () => present;

/** @param {Screen} screen */
export function showScreen(screen) {
  if (screen === present) return;
  byId(present).hidden = true;
  byId(screen).hidden = false;
  present = screen;
  scrollTo(0, 0);
  byId(screen).querySelector("h1")?.focus();
}

/**
 * @param {Problem} problem
 * @param {() => void} watch
 */
export function showProblem({ title, advice, detail, remedy }, watch) {
  byId("confirm", HTMLDialogElement).close();
  document.title = byId("problem-title").textContent = title;
  byId("problem-advice").textContent = advice;
  byId("problem-detail").textContent = detail;
  byId("problem-more").hidden = !detail;
  const reload = () => location.reload();
  fill(byId("problem-actions"),
    remedy === "retry" && button("Try again", reload, "primary"),
    remedy === "take-back" && button("Play here instead", reload, "primary"),
    remedy === "watch" && button("Watch", watch, "primary"),
    button("First page", () => location.assign("./")));
  showScreen("problem");
}

/**
 * Asks whether to go ahead.
 * @param {string} text
 * @param {string} action The label of the button that does.
 * @returns {Promise<boolean>}
 */
export function confirmed(text, action) {
  const dialog = byId("confirm", HTMLDialogElement);
  byId("confirm-text").textContent = text;
  byId("confirm-yes").textContent = action;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

/** Preferences are kept if the browser allows it, and nothing is lost if it does not. */
export const preferences = {
  /** @param {"name" | "sound" | "keys"} key */
  get(key) {
    try {
      return localStorage.getItem(key) ?? "";
    } catch {
      return "";
    }
  },
  /** @type {(key: "name" | "sound" | "keys", value: string) => void} */
  set(key, value) {
    try {
      localStorage.setItem(key, value);
    } catch {
      // The next visit has the defaults.
    }
  },
};
