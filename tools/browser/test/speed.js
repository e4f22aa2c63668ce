// Measures the page as on a slow phone: 10 Mbit/s, an 80 ms round trip, and a quarter of
// the CPU. It needs a quiet Linux or macOS machine. HANDS replaces the 300 hands.
import { request } from "node:http";
import { Worker as Thread } from "node:worker_threads";
import { Line, via } from "./line.js";
import { median, Program, startRelay, stopPrograms, until } from "./programs.js";
import { chromium, plainHost, Visitor } from "./visitor.js";

const hands = Number(process.env["HANDS"] ?? 300), myTurn = "#question:not([hidden])";
const browser = await chromium();

// Chromium's own throttle leaves workers at full speed. So this stops the processes that
// run pages for three milliseconds in every four, from a thread that does nothing else.
const renderers = new Int32Array(new SharedArrayBuffer(256));
new Thread(`
  const { workerData: renderers } = process.getBuiltinModule("node:worker_threads"), never = new Int32Array(new SharedArrayBuffer(4));
  const signal = (ids, name) => ids.forEach((id) => { try { process.kill(id, name); } catch {} });
  for (;;) {
    const ids = renderers.filter(Boolean), start = performance.now();
    Atomics.wait(never, 0, 0, 1);
    const ran = performance.now() - start;
    signal(ids, "SIGSTOP");
    Atomics.wait(never, 0, 0, 3 * ran);
    signal(ids, "SIGCONT");
  }`, { eval: true, workerData: renderers }).unref();

let slow = true;
const system = await browser.target().createCDPSession();
const following = setInterval(async () => {
  const { processInfo } = await system.send("SystemInfo.getProcessInfo");
  const ids = slow ? processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id) : [];
  renderers.set(Array.from(renderers, (_, i) => ids[i] ?? 0));
}, 100);

/** @type {(what: string, value: number, unit: string) => void} */
const report = (what, value, unit) => console.log(`${what}: ${value.toFixed(2)} ${unit}`);

/**
 * Returns the seconds from the start of a page's loading until an element is there.
 * @type {(visitor: Visitor, selector: string) => Promise<number>}
 */
async function secondsUntil(visitor, selector) {
  const time = await visitor.page.waitForFunction((s) => document.querySelector(s) && performance.now(), { polling: "mutation" }, selector);
  return Number(await time.jsonValue()) / 1000;
}

const relay = await startRelay(), port = Number(new URL(relay).port);
const phoneLine = { roundTrip: 80, bitsPerSecond: 10e6 };
const line = new Line(port, phoneLine), linePort = await line.listen();

/** Opens a table of hold'em, and returns its link's fragment. @param {string[]} flags */
async function newTable(...flags) {
  const host = new Program(["host", "holdem", "--relay", relay, "--auto", "--state", "state", ...flags]);
  return host.prints(/(#mp2-play\S+)\n/);
}

/** Times a visit to a new table, with the name typed in no time. @type {(visitor: Visitor, address: string) => Promise<number>} */
async function secondsToSeat(visitor, address) {
  const invite = await newTable("--bots", "3");
  await visitor.page.goto("about:blank");
  await visitor.page.goto(address + invite, { waitUntil: "domcontentloaded" });
  await secondsUntil(visitor, "#join:not([hidden])");
  await visitor.page.$eval("input#name", (name) => Object.assign(name, { value: "Guest" }).form?.requestSubmit());
  return secondsUntil(visitor, "#own .seat");
}

// A browser takes Brotli over HTTPS and from loopback, and only gzip over plain HTTP.
const path = `/${/(\w+)\/main\.js/.exec(await (await fetch(relay)).text())?.[1]}/engine.wasm`;
await until(() => "Brotli", () => new Promise((resolve) => {
  const options = { host: "127.0.0.1", port, path, method: "HEAD", headers: { "host": plainHost, "accept-encoding": "gzip, br" } };
  request(options, (response) => resolve(response.resume().headers["content-encoding"] === "br")).end();
}), 600_000);

for (const [name, host] of /** @type {const} */ ([["Brotli", "127.0.0.1"], ["gzip", plainHost]])) {
  const visitor = await Visitor.open(browser, "about:blank"), address = via(relay, host, linePort), before = line.downloaded;
  report(`From the link to a seat, first visit, ${name}`, await secondsToSeat(visitor, address), "s");
  report(`Downloaded by then, ${name}`, (line.downloaded - before) / 1e6, "MB");
  const later = [await secondsToSeat(visitor, address), await secondsToSeat(visitor, address), await secondsToSeat(visitor, address)];
  report(`From the link to a seat, later visits, ${name}`, median(later), "s");
  await visitor.page.browserContext().close();
}

/**
 * Runs in the page. It folds at once until the last ten hands, calls in those once
 * the question is on the screen, and stops at the last. It also times each street of those hands,
 * from the engine's view of the closing bet to the frame that paints the new cards.
 * @param {number} lastHand
 */
function autopilot(lastHand) {
  /** @type {number[]} */
  const streets = [];
  // Until the first call, the screen is still catching up with the fast hands.
  let board = 0, lastMove = 0, called = false;
  /** @type {(cards: number, since: number) => number} */
  const timeStreet = (cards, since) => requestAnimationFrame(() => {
    const shown = document.querySelectorAll("#middle .card:not(.slot)").length;
    if (shown < cards && board >= cards) timeStreet(cards, since);
    else streets.push(performance.now() - since);
  });
  /** @type {(view: import("../../../app/web/page/messages.js").View, engine: Worker) => void} */
  const hear = ({ hand, piles, news, question }, engine) => {
    const timed = hand > lastHand - 10, cards = piles?.[0]?.cards?.length ?? 0;
    if (timed && called && cards > board && lastMove > 0) timeStreet(cards, lastMove);
    if (cards !== board) lastMove = 0;
    if (news?.some(({ text }) => / (call|check|fold)/.test(text))) lastMove = performance.now();
    board = cards;
    if (!question || hand >= lastHand) return;
    const choose = question.options[timed ? 1 : 0]?.name;
    const answer = () => {
      if (timed && !document.querySelector(`#question[data-ready="${question.id}"]`)) return void setTimeout(answer, 500);
      called = timed;
      engine.postMessage({ command: JSON.stringify({ do: "answer", id: question.id, answer: { choose } }) });
    };
    answer();
  };
  class Piloted extends Worker {
    /** @param {ConstructorParameters<typeof Worker>} args */
    constructor(...args) {
      super(...args);
      this.addEventListener("message", ({ data }) => {
        const view = JSON.parse(data.text ?? "{}").frame?.view;
        if (view) hear(view, this);
      });
    }
  }
  Object.assign(globalThis, { streets, Worker: Piloted });
}

// The early hands are played at full speed, on a fast line, with stacks that outlast them.
slow = false;
line.quality = { roundTrip: 0, bitsPerSecond: Infinity };
const link = via(relay, "127.0.0.1", linePort) + (await newTable("--bots", "4", "--stack", "1000000", "--blinds", "1/2"));
const player = await Visitor.open(browser, link, undefined, (page) => page.evaluateOnNewDocument(autopilot, hands));
await player.sit("Guest");
/** @param {number} hand */
const reach = (hand) => until(() => `hand ${hand}`, () => player.page.$eval("main#table", (table, n) => Number(table.dataset["hand"]) >= n, hand), 3_600_000);
await reach(hands - 11);
slow = true;
line.quality = phoneLine;
await reach(hands);
await secondsUntil(player, myTurn);
/** @type {number[]} */
const streets = await player.page.evaluate(() => Reflect.get(globalThis, "streets"));
report(`A street, median of ${streets.length}`, median(streets), "ms");
report("A street, slowest", Math.max(...streets), "ms");

const reloads = [];
while (reloads.length < 3) {
  await player.page.reload({ waitUntil: "domcontentloaded" });
  reloads.push(await secondsUntil(player, myTurn));
}
report(`From a reload at hand ${hands} to the question`, median(reloads), "s");
await player.page.browserContext().close();

clearInterval(following);
await browser.close();
stopPrograms();
