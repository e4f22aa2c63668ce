// Tells a player who is not looking: by sound, vibration, the tab's title and a screen reader.
import { spoken } from "../glue/cards.js";
import { byId, element } from "../glue/dom.js";

/** @type {AudioContext | undefined} */
let audio;

// A browser lets a page make sound only once it has been touched.
for (const kind of ["pointerup", "keydown"]) {
  addEventListener(kind, () => {
    audio ??= new AudioContext();
    audio.resume().catch(() => {});
  }, { passive: true });
}

export function ring() {
  if (audio?.state !== "running") return;
  navigator.vibrate?.(120);
  const tone = new OscillatorNode(audio, { frequency: 660 }), volume = new GainNode(audio), now = audio.currentTime;
  tone.frequency.setValueAtTime(880, now + 0.12);
  volume.gain.setValueAtTime(0.12, now);
  volume.gain.exponentialRampToValueAtTime(0.001, now + 0.45);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(now + 0.45);
}

/**
 * Has a screen reader say something.
 * @param {string} text
 */
export function announce(text) {
  const mostKept = 20, log = byId("announcer");
  log.append(element("p", "", spoken(text)));
  if (log.childElementCount > mostKept) log.firstElementChild?.remove();
}

/**
 * Keeps the screen on until the signal is aborted. Plain HTTP has no such lock, and a
 * browser may refuse it. The seat is safe either way.
 * @param {AbortSignal} signal
 */
export function stayAwake(signal) {
  const request = async () => {
    const lock = await navigator.wakeLock.request("screen");
    signal.addEventListener("abort", () => lock.release());
  };
  const renew = () => request().catch(() => {});
  document.addEventListener("visibilitychange", renew, { signal });
  renew();
}
