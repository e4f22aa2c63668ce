// The engine never waits for the screen, so views queue here to be shown at a pace that
// a person can follow.

/** @import { Frame, Room } from "../messages.js" */
/** @typedef {Frame & { arrived: number }} Timed A frame, and when it came by performance.now. */

// These are in milliseconds. A screen that is further behind than mostLag jumps ahead.
const beat = 550, shortBeat = 150, suspense = 800, linger = 3200, mostLag = 6000;

export class Pacer {
  /** @type {Timed[]} */
  #queue = [];
  /** @type {Timed | undefined} */
  #shown;
  #shownAt = 0;
  /** Whether the frame on the screen began a stage. */
  #began = false;
  #timer = 0;
  #draw;
  #onEmpty;

  /**
   * @param {(frame: Timed, skipped: boolean) => void} draw A skipped frame is followed at once by another.
   * @param {() => void} onEmpty
   */
  constructor(draw, onEmpty) {
    this.#draw = draw;
    this.#onEmpty = onEmpty;
    // A hidden tab's timers are slowed or stopped.
    document.addEventListener("visibilitychange", () => this.#advance());
  }

  get empty() {
    return this.#queue.length === 0;
  }

  /** @param {Frame} frame */
  add(frame) {
    this.#queue.push({ ...frame, arrived: performance.now() });
    this.#advance();
  }

  /**
   * Drops a question that was withdrawn before it could be shown.
   * @param {number} id
   */
  withdraw(id) {
    for (const { view } of this.#queue) {
      if (view.question?.id === id) view.question = undefined;
    }
  }

  /**
   * Gives a room to the last frame in the queue, and reports whether there is one.
   * @param {Room} room
   */
  amend(room) {
    const last = this.#queue.at(-1);
    if (last) last.view.room = room;
    return last !== undefined;
  }

  /** Ends the present pause. */
  hurry() {
    this.#shownAt = -Infinity;
    this.#advance();
  }

  close() {
    this.#queue = [];
  }

  /**
   * Returns how much longer the frame on the screen should stay.
   * @param {Timed} next
   */
  #wait(next) {
    const shown = this.#shown, now = performance.now();
    if (!shown || this.#queue.some(({ view }) => view.behind) || document.hidden || now - next.arrived > mostLag) return 0;
    const { pause, stage } = shown.view, queued = this.#queue.map(({ view }) => view);
    if (pause !== "beat") return pause ? this.#shownAt + linger - now : 0;
    // Stages that follow each other with no move between, as when all are all-in, come one by one.
    const coming = queued.find((view) => view.pause);
    if (this.#began && coming && coming.stage !== stage) return this.#shownAt + suspense - now;
    // Nobody should wait for a new card, or lose their own time to the others' old moves.
    if (queued.some((view) => view.stage !== stage)) return shown.arrived + shortBeat - now;
    return this.#shownAt + (queued.some((view) => view.question) ? shortBeat : beat) - now;
  }

  #advance() {
    clearTimeout(this.#timer);
    for (let next = this.#queue[0]; next; next = this.#queue[0]) {
      const wait = this.#wait(next);
      if (wait > 0) {
        this.#timer = setTimeout(() => this.#advance(), wait);
        return;
      }
      this.#queue.shift();
      this.#began = next.view.stage !== this.#shown?.view.stage;
      this.#shown = next;
      this.#shownAt = performance.now();
      const after = this.#queue[0];
      this.#draw(next, after !== undefined && this.#wait(after) <= 0);
    }
    this.#onEmpty();
  }
}
