// What phones do to a page.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Line, via } from "./line.js";
import { Program, startHost, startRelay, until } from "./programs.js";
import { chromium, phone, plainHost, Visitor } from "./visitor.js";

const myTurn = "#question[data-ready]";

test("a reload, a locked screen, a new network and a second tab lose no card", async () => {
  const { host, play } = await startHost(["draw", "--players", "2", "--hands", "2", "--timeout", "5m"]);
  const line = new Line(Number(new URL(play).port)), link = via(play, plainHost, await line.listen());
  const first = await Visitor.open(await chromium(), link);
  await first.sit("Guest");
  await first.sees(myTurn);
  const cards = await first.ownCards();
  assert.equal(cards.length, 5);

  await first.page.reload();
  await first.sees(myTurn);
  assert.deepEqual(await first.ownCards(), cards);

  const [engine] = first.page.workers();
  await engine?.evaluate("globalThis.made = []; WebSocket = class extends WebSocket { constructor(...args) { made.push(super(...args)); } }; null");
  const controls = await first.page.createCDPSession();
  await controls.send("Page.setWebLifecycleState", { state: "frozen" });
  line.cut();
  line.mend();
  await controls.send("Page.setWebLifecycleState", { state: "active" });

  // Neither the second tab nor the relay tells the first that it has lost the seat, as if
  // it were frozen. The move that it then makes must go nowhere.
  await engine?.evaluate("globalThis.kept = WebSocket; WebSocket = function () { throw new Error('frozen'); }; null");
  await engine?.evaluate("made.forEach((socket) => socket.close())"); // One that is still connecting would outlast the cut.
  line.cut();
  line.mend();
  await first.sees("#warning", /connection to the relay is lost/);
  const unheard = () => Object.assign(BroadcastChannel.prototype, { postMessage() {} });
  const second = await Visitor.open(first.page.browserContext(), link, phone, (page) => page.evaluateOnNewDocument(unheard));
  await second.sees(myTurn);
  assert.deepEqual(await second.ownCards(), cards);
  await first.page.bringToFront();
  await first.answer();
  await engine?.evaluate("WebSocket = kept; null");
  await first.sees("#problem", /open in another tab/);
  await first.look("second-tab");
  await first.press("#problem button", /Play here/);
  await first.sees(myTurn, /It is 5 to call/);
  await second.sees("#problem", /open in another tab/);
  assert.deepEqual(await first.ownCards(), cards);

  // A move that is made while the network is away arrives when it is back, although the
  // page's first call after the loss is never answered.
  line.silence();
  await first.answer();
  await first.sees("#warning", /connection to the relay is lost/);
  await first.sees("#status", /Sending your move/);
  await first.look("offline");
  await until(() => "a new connection", () => line.swallowed > 0);
  line.mend();
  await first.playUntil();
  await first.sees("#ending[data-verdict=complete]");
  await host.prints(/(Verdict: complete)/);
  const log = await first.download("#ending button");
  await new Program(["audit", log]).prints(/(Verdict: complete)/);
  await first.close();
});

test("the engine takes over the call that was made while it started, if that is still up", async () => {
  const { play } = await startHost(["gin", "--timeout", "5m"]);
  for (const { fate, calls } of [{ fate: "kept", calls: 1 }, { fate: "expired", calls: 2 }, { fate: "cut", calls: 2 }]) {
    const line = new Line(Number(new URL(play).port)), link = via(play, plainHost, await line.listen());
    const guest = await Visitor.open(await chromium(), link, phone, (page) => page.evaluateOnNewDocument(holdCommands));
    await until(() => "a call with no command given", () => line.calls === 1);
    const began = performance.now();
    if (fate === "cut") {
      line.cut();
      line.mend();
    }
    if (fate !== "kept") await until(() => "the call's end", () => line.endedCalls === 1);
    await guest.page.evaluate("release()");
    await guest.sees("#join");
    const mayHaveExpired = fate === "kept" && performance.now() - began > 4000; // on a very busy machine
    if (!mayHaveExpired) assert.equal(line.calls, calls, fate);
    await guest.close();
  }
});

/** Runs in the page, and keeps its commands from the engine until `release` is called. */
function holdCommands() {
  const released = new Promise((release) => Object.assign(globalThis, { release }));
  globalThis.Worker = class extends Worker {
    /** @override @param {object} message */
    postMessage(message) {
      if ("command" in message) released.then(() => super.postMessage(message));
      else super.postMessage(message);
    }
  };
}

test("a host in a browser returns to its table and its bots", async () => {
  const host = await Visitor.open(await chromium(), await startRelay());
  await host.type("#host-name", "Ada");
  await host.type("[name=players]", "2");
  await host.page.select("#seconds", "300");
  await host.type("#bots", "1\n");
  await host.playUntil(myTurn);
  const cards = await host.ownCards();
  await host.page.reload();
  await host.sees(myTurn);
  assert.deepEqual(await host.ownCards(), cards);
  await host.post("leave");
  await host.sees("#ending");
  await host.close();
});

test("storage that is cleared or refused, a broken link and a failed download each say so", async () => {
  const browser = await chromium(), { play } = await startHost(["gin", "--timeout", "5m"]);
  const guest = await Visitor.open(browser, play);
  await guest.sit("Guest");
  await guest.sees(myTurn);
  await (await guest.page.createCDPSession()).send("Storage.clearDataForOrigin", { origin: new URL(play).origin, storageTypes: "all" });
  await guest.answer();
  await guest.sees("#problem", /storage was cleared/);
  await guest.press("#problem button", /Try again/);
  await guest.sees("#join-warnings", /You had a seat here/);
  await guest.type("#name", "Again\n");
  await guest.sees("#problem", /table is full/);
  await guest.press("#problem button", /Watch/);
  await guest.sees("#others .card.back");

  await guest.page.goto(play.slice(0, -9));
  await guest.sees("#problem", /link is incomplete/);
  await guest.close();

  // A database of a later version cannot be opened, which to the page is a refusal like any other.
  const refusing = await Visitor.open(browser, new URL("site.json", play).href);
  await refusing.page.evaluate(() => new Promise((resolve) => (indexedDB.open("mentalpoker", 99).onsuccess = resolve)));
  await refusing.page.goto(play);
  await refusing.sees("#problem", /will not store your seat/);
  await refusing.page.browserContext().close();

  const cutOff = await Visitor.open(browser, play, phone, (page) => page.evaluateOnNewDocument(failFirstDownload));
  await cutOff.sees("#problem", /did not finish loading/);
  await cutOff.page.evaluate(() => sessionStorage.setItem("mended", "yes"));
  await cutOff.press("#problem button", /Try again/);
  await cutOff.sees("#join");
  await cutOff.close();
});

/** Runs in the page, and makes the engine's download fail until the session says that it is mended. */
export function failFirstDownload() {
  const real = fetch;
  globalThis.fetch = (address) => (String(address).endsWith(".wasm") && !sessionStorage.getItem("mended") ? Promise.reject(new TypeError("Failed to fetch")) : real(address));
}
