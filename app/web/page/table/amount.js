// The slider and the shortcuts beside the field for an amount.
import { button, capital, element } from "../glue/dom.js";

/** @import { Amount } from "../messages.js" */

const notches = 100;

/**
 * @param {Amount[]} ranges The slider covers them all.
 * @param {HTMLInputElement} field
 * @param {() => void} changed
 */
export function drawAmount(ranges, field, changed) {
  const min = Math.min(...ranges.map((range) => range.min)), max = Math.max(...ranges.map((range) => range.max));
  const step = Math.min(...ranges.map((range) => range.step ?? 1)), slider = element("input", "");
  // In a wide range small amounts are the usual ones, so its scale is quadratic and gives them more room.
  const curve = (max - min) / step > 20 ? 2 : 1;
  /** @param {number} value */
  const place = (value) => {
    slider.value = String((Math.max(value - min, 0) / (max - min)) ** (1 / curve) * notches);
    slider.setAttribute("aria-valuetext", String(value));
  };
  /** @param {number} value */
  const set = (value) => {
    field.value = String(Math.min(Math.max(value, min), max));
    place(Number(field.value));
    changed();
  };
  Object.assign(slider, { type: "range", min: 0, max: notches, step: "any" });
  slider.setAttribute("aria-label", "Amount");
  slider.oninput = () => {
    const part = (slider.valueAsNumber / notches) ** curve;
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

  const presets = ranges.flatMap((range) => range.presets ?? []);
  const shortcuts = [{ name: "min", amount: min }, ...presets].map(({ name, amount }) => button(capital(name), () => set(amount)));
  return element("div", "amount", presets.length > 0 && element("div", "presets", ...shortcuts), slider, field);
}
