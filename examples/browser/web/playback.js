/** A Playback shows scenes at a pace that can be read, however fast the engine makes them. */
export class Playback {
  #scenes = [];
  #timer;
  #owed = 1; // scenes to show as soon as they exist
  #playing = false;

  /** Queues a scene, which draws itself and is then held for some milliseconds. */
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

  #advance(scenes) {
    this.#owed = Math.max(this.#owed, scenes);
    this.#show();
  }

  #show() {
    while (this.#owed > 0 && this.#scenes.length > 0) {
      const { draw, hold } = this.#scenes.shift();
      this.#owed--;
      clearTimeout(this.#timer);
      if (this.#playing) this.#timer = setTimeout(() => this.#advance(1), hold);
      draw();
    }
  }
}
