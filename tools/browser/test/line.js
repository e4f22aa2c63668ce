// A network between a browser and a server on this machine, which can be slow, be cut or fall silent.
import { once } from "node:events";
import { connect, createServer } from "node:net";

/** @import { AddressInfo, Socket } from "node:net" */

export class Line {
  /** The bytes that have gone to the browser. */
  downloaded = 0;
  /** How many connections have been made while the line was silent. */
  swallowed = 0;
  /** How many WebSockets the browser has asked for, and how many of those are over. */
  calls = 0;
  endedCalls = 0;
  /** @type {"up" | "cut" | "silent"} */
  #state = "up";
  /** @type {Set<Socket>} */
  #sockets = new Set();
  #server;

  /**
   * @param {number} port The server's.
   * @param {{ roundTrip: number, bitsPerSecond: number }} [quality] The round trip is in milliseconds.
   */
  constructor(port, quality = { roundTrip: 0, bitsPerSecond: Infinity }) {
    this.quality = quality;
    // All connections share the bandwidth of each direction.
    const up = { freeAt: 0 }, downward = { freeAt: 0 };
    /** @type {(from: Socket, to: Socket, way: { freeAt: number }, openAt: number) => void} */
    const carry = (from, to, way, openAt) => {
      let delivered = Promise.resolve();
      /** @type {(size: number, deliver: () => void) => void} */
      const send = (size, deliver) => {
        const { roundTrip, bitsPerSecond } = this.quality;
        way.freeAt = Math.max(way.freeAt, performance.now()) + (8000 * size) / bitsPerSecond;
        const due = Math.max(way.freeAt, openAt) + roundTrip / 2;
        delivered = delivered.then(() => new Promise((resolve) => (due > performance.now() ? setTimeout(resolve, due - performance.now()) : resolve(undefined)))).then(deliver);
      };
      this.#sockets.add(from.setNoDelay());
      from.on("data", (data) => {
        if (way === downward) this.downloaded += data.length;
        else if (data.toString("latin1", 0, 8) === "GET /ws ") {
          this.calls++;
          from.once("close", () => this.endedCalls++);
        }
        send(data.length, () => to.write(data));
        // Reading waits for the line, so that one large file does not hold up all the others.
        if (way.freeAt < performance.now() + 5) return;
        from.pause();
        setTimeout(() => from.resume(), way.freeAt - performance.now() - 5);
      });
      from.on("close", () => send(0, () => to.end()));
      from.on("error", () => {});
    };
    this.#server = createServer((browser) => {
      if (this.#state === "cut") return void browser.destroy();
      if (this.#state === "silent") {
        this.swallowed++;
        return void browser.unref().on("error", () => {});
      }
      const server = connect(port, "127.0.0.1");
      carry(browser, server, up, performance.now() + this.quality.roundTrip); // That is TCP's handshake.
      carry(server, browser, downward, 0);
    }).unref();
  }

  /** Returns the port on which the browser reaches the server. */
  async listen() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return /** @type {AddressInfo} */ (this.#server.address()).port;
  }

  /** Drops every connection, and refuses new ones. */
  cut() {
    this.#state = "cut";
    for (const socket of this.#sockets) socket.destroy();
    this.#sockets.clear();
  }

  /** Loses all that is sent, on old connections and new, and tells neither end. */
  silence() {
    this.#state = "silent";
    for (const socket of this.#sockets) socket.removeAllListeners("data").removeAllListeners("close").unref();
    this.#sockets.clear();
  }

  /** Lets new connections through again. */
  mend() {
    this.#state = "up";
  }
}

/**
 * Returns an address with another host and port.
 * @type {(address: string, host: string, port?: number) => string}
 */
export const via = (address, host, port) => address.replace(/127\.0\.0\.1:(\d+)/, (_, own) => `${host}:${port ?? own}`);
