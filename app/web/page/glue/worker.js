// Runs the Go program off the page's thread, and gives package bridge what it needs.
import "../wasm_exec.js";
import * as database from "./database.js";
import { callAhead, RelaySocket } from "./socket.js";

/** @typedef {{ command: string, file?: File }} Call */

/** @type {Call[]} */
const waiting = [];
let wake = () => {};
let onDownloaded = () => {};
const downloaded = new Promise((resolve) => (onDownloaded = () => resolve(undefined)));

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

Object.assign(globalThis, { glue, WebSocket: RelaySocket });

/** @param {WebAssembly.Module} module */
async function run(module) {
  const go = new Go();
  await go.run(await WebAssembly.instantiate(module, go.importObject));
  throw new Error("the program has ended; the console may say why");
}

onmessage = (/** @type {MessageEvent<Call | { module: WebAssembly.Module } | { ahead: string }>} */ { data }) => {
  if ("ahead" in data) {
    downloaded.then(() => callAhead(data.ahead)); // No sooner, since a relay soon drops a caller who says nothing.
    return;
  }
  if ("module" in data) {
    onDownloaded();
    run(data.module).catch((error) => post({ crash: String(error) }));
    return;
  }
  waiting.push(data);
  wake();
};
