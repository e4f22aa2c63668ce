// The page's side of worker.js.

const compiled = WebAssembly.compileStreaming(fetch("engine.wasm"));

/** An Engine runs one job at a time in a worker of its own. */
export class Engine {
  #worker;
  #abort;

  /**
   * Runs a job in place of any that is running, and passes on its events. Resolves to
   * the milliseconds that it took in the worker, or to null if it was stopped.
   */
  run(job, input, onEvent) {
    this.stop();
    const worker = (this.#worker ??= new Worker("worker.js"));
    return new Promise((resolve, reject) => {
      this.#abort = () => resolve(null);
      const crashed = (reason) => {
        reject(new Error(reason));
        if (worker === this.#worker) this.stop();
      };
      worker.onerror = (error) => crashed(error.message ?? "the engine did not load; is the server still running?");
      worker.onmessage = ({ data }) => {
        const { event, end, crash } = JSON.parse(data);
        if (event) return onEvent(event);
        if (crash) return crashed(crash);
        this.#abort = undefined;
        if (end.error) reject(new Error(end.error));
        else resolve(end.milliseconds);
      };
      compiled.then((module) => worker.postMessage({ module, job, input }), (error) => crashed(error.message));
    });
  }

  /** Ends the running job. A busy worker reads no messages, so it has to go too. */
  stop() {
    if (!this.#abort) return;
    this.#worker.onmessage = null;
    this.#worker.terminate();
    this.#abort();
    this.#worker = this.#abort = undefined;
  }
}
