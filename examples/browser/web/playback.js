/** A Playback shows scenes at a pace that can be read, however fast the engine makes them. */
export class Playback {
  /** @type {{ draw: () => void, hold: number }[]} */
  #scenes = [];
  #timer = 0;
  #owed = 1; // scenes to show as soon as they exist
  #playing = false;
  #onWaiting;

  /** @param {(waiting: boolean) => void} onWaiting Is told whether a scene is due that the engine has yet to make. */
  constructor(onWaiting) {
    this.#onWaiting = onWaiting;
  }

  /**
   * Queues a scene, which draws itself and is then held for some milliseconds.
   * @param {() => void} draw
   */
  add(draw, hold = 0) {
    this.#scenes.push({ draw, hold });
    this.#show();
  }

  get playing() {
    return this.#playing;
  }

  set playing(on) {
    this.#playing = on;
    this.#owed = Math.min(this.#owed, 1); // ends a skip that is waiting for the engine
    clearTimeout(this.#timer);
    if (on) this.#advance(1);
  }

  next() {
    this.playing = false;
    this.#advance(1);
  }

  skip() {
    this.#advance(Infinity);
  }

  /** Drops the scenes that are yet to be shown. */
  close() {
    this.playing = false;
    this.#scenes = [];
  }

  /** @param {number} scenes */
  #advance(scenes) {
    this.#owed = Math.max(this.#owed, scenes);
    this.#show();
  }

  #show() {
    for (const { draw, hold } of this.#scenes.splice(0, this.#owed)) {
      this.#owed--;
      clearTimeout(this.#timer);
      if (this.#playing) this.#timer = setTimeout(() => this.#advance(1), hold);
      draw();
    }
    this.#onWaiting(this.#owed > 0);
  }
}
