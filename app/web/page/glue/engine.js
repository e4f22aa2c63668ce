// The page's side of worker.js.

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

/** Downloads and compiles the engine, once. After a failure, the next call tries again. */
function compile() {
  compiled ??= (async () => WebAssembly.compileStreaming(fetch(new URL("../engine.wasm", import.meta.url))))();
  compiled.catch(() => (compiled = undefined));
  return compiled;
}

/**
 * An Engine is the Go program, in a worker of its own. Commands wait until it has started.
 * @template Command, Message
 */
export class Engine {
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  #stopped = false;

  /**
   * @param {(message: Message, attachment?: Uint8Array<ArrayBuffer>) => void} onMessage
   * @param {(problem: import("./messages.js").Problem) => void} onFailure The engine has stopped by then.
   */
  constructor(onMessage, onFailure) {
    /** @type {(title: string, advice: string, detail: unknown) => void} */
    const fail = (title, advice, detail) => {
      if (this.#stopped) return;
      this.stop();
      onFailure({ title, advice, detail: String(detail ?? ""), remedy: "retry" });
    };
    /** @param {unknown} detail */
    const notLoaded = (detail) => fail("The page did not finish loading", "Check your connection, and that this browser allows WebAssembly.", detail);

    this.#worker.onerror = (event) => notLoaded(event.message);
    this.#worker.onmessage = (/** @type {MessageEvent<import("./messages.js").FromWorker>} */ { data }) => {
      if (this.#stopped) return;
      if ("crash" in data) fail("The page's engine has stopped", "Nothing that it had stored is lost.", data.crash);
      else onMessage(JSON.parse(data.text), data.attachment);
    };
    compile().then((module) => this.#worker.postMessage({ module })).catch(notLoaded);
  }

  /**
   * @param {Command} command
   * @param {File} [file]
   */
  send(command, file) {
    this.#worker.postMessage({ command: JSON.stringify(command), file });
  }

  /**
   * Says where the engine is likely to connect, so that the call is made while it starts.
   * @param {string} url
   */
  callAhead(url) {
    this.#worker.postMessage({ ahead: url });
  }

  /** Ends the worker at once, even if it is busy. */
  stop() {
    this.#stopped = true;
    this.#worker.terminate();
  }
}

// The download is most of the wait, so it starts before the rest of the page's code has come.
compile();
