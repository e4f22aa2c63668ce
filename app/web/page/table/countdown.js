// The time that is left for a move: a bar under the seat, and a number by the controls.
import { byId } from "../glue/dom.js";
import { announce } from "./signals.js";

/** @import { Clock } from "../messages.js" */

// With this many seconds left, the number turns red and a screen reader says it.
const short = 10;

export class Countdown {
  #timer = 0;

  /** @param {Clock | undefined} clock */
  set(clock) {
    let warned = false;
    const tick = () => {
      const left = clock ? Math.max(clock.ends - Date.now(), 0) : 0, seconds = Math.ceil(left / 1000);
      const table = byId("table");
      for (const bar of table.querySelectorAll("span.clock")) {
        if (bar instanceof HTMLElement) bar.style.setProperty("--left", String(clock ? left / clock.length : 0));
      }
      for (const number of table.querySelectorAll(".seconds")) {
        number.textContent = clock ? `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}` : "";
        number.classList.toggle("short", seconds <= short);
      }
      if (clock && seconds <= short && !warned && table.classList.contains("asked")) {
        warned = true;
        announce(`${seconds} seconds left.`);
      }
    };
    clearInterval(this.#timer);
    queueMicrotask(tick); // By then the question has been drawn too.
    if (clock) this.#timer = setInterval(tick, 500);
  }
}
