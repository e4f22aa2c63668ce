// Runs the Go program off the page's thread, and gives package bridge what it needs.
import "../wasm_exec.js";
import * as database from "./database.js";

/** @typedef {{ command: string, file?: File }} Call */

/** @type {Call[]} */
const waiting = [];
let wake = () => {};

/** @param {import("./messages.js").FromWorker} message */
const post = (message) => postMessage(message);

const glue = {
  database,

  /** Returns the page's next command. */
  async next() {
    while (waiting.length === 0) await new Promise((resolve) => (wake = () => resolve(undefined)));
    return waiting.shift();
  },

  /** @type {(text: string, attachment?: Uint8Array<ArrayBuffer>) => void} */
  post: (text, attachment) => post({ text, attachment }),

  /** @type {(file: File, from: number, to: number) => Promise<Uint8Array>} */
  readSlice: async (file, from, to) => new Uint8Array(await file.slice(from, to).arrayBuffer()),
};

// The engine's library closes a socket with codes that browsers refuse, so it would stay
// open. A call that a bad network has swallowed would then hold up all later ones, since a
// browser makes one at a time. The library also waits for the other end, which may be gone.
class PromptSocket extends WebSocket {
  /** @override */
  close() {
    super.close();
    this.dispatchEvent(new CloseEvent("close"));
  }
}
Object.assign(globalThis, { glue, WebSocket: PromptSocket });

/** @param {WebAssembly.Module} module */
async function run(module) {
  const go = new Go();
  await go.run(await WebAssembly.instantiate(module, go.importObject));
  throw new Error("the program has ended; the console may say why");
}

onmessage = (/** @type {MessageEvent<Call | { module: WebAssembly.Module }>} */ { data }) => {
  if ("module" in data) {
    run(data.module).catch((error) => post({ crash: String(error) }));
    return;
  }
  waiting.push(data);
  wake();
};
