const pause = 1100; // milliseconds between scenes

/** A Playback shows scenes at a pace that can be read, however fast the engine makes them. */
export class Playback {
  #scenes = [];
  #timer;
  #owed = 1; // scenes to show as soon as they exist
  #playing = false;

  add(scene) {
    this.#scenes.push(scene);
    this.#show();
  }

  get playing() {
    return this.#playing;
  }

  set playing(on) {
    this.#playing = on;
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
      this.#owed--;
      clearTimeout(this.#timer);
      if (this.#playing) this.#timer = setTimeout(() => this.#advance(1), pause);
      this.#scenes.shift()();
    }
  }
}
