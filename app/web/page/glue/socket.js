// The WebSocket that the engine's library finds in the worker.

/** How many milliseconds an early call is kept. A relay allows ten seconds for logging in. */
const freshFor = 5000;

/** Hands over the socket of {@link callAhead}, if it can serve an address. @type {((url: string) => RelaySocket | undefined) | undefined} */
let takeEarly;

export class RelaySocket extends WebSocket {
  /** @param {ConstructorParameters<typeof WebSocket>} args */
  constructor(...args) {
    const early = takeEarly?.(new URL(args[0]).href);
    if (early) return early;
    super(...args);
  }

  /**
   * The library closes a socket with codes that browsers refuse, so it would stay open. A
   * call that a bad network has swallowed would then hold up all later ones, since a browser
   * makes one at a time. The library also waits for the other end, which may be gone.
   * @override
   */
  close() {
    super.close();
    this.dispatchEvent(new CloseEvent("close"));
  }
}

/**
 * Calls a relay before the engine does, and keeps what happens for it. The call's two or
 * three round trips then pass while the engine starts, which takes a phone half a second.
 * @param {string} url
 */
export function callAhead(url) {
  const socket = new RelaySocket(url), taken = new AbortController();
  socket.binaryType = "arraybuffer";
  /** @type {Event[]} */
  const missed = [];
  for (const type of ["open", "message"]) socket.addEventListener(type, (event) => missed.push(event), { signal: taken.signal });
  const expiry = setTimeout(() => takeEarly?.("nowhere"), freshFor);
  takeEarly = (wanted) => {
    clearTimeout(expiry);
    takeEarly = undefined;
    taken.abort();
    if (wanted !== socket.url || socket.readyState > WebSocket.OPEN) return void socket.close();
    // By then the library is listening, and no newer event can have come.
    queueMicrotask(() => missed.forEach((event) => socket.dispatchEvent(event)));
    return socket;
  };
}
