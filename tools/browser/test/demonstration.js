// The step-by-step page of examples/browser.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build, newFolder, Program } from "./programs.js";
import { failFirstDownload } from "./rough.js";
import { chromium, desktop, phone, Visitor } from "./visitor.js";

const faceUp = ".card:not(.back, .slot)";

const serve = () => new Program([], build("./examples/browser")).prints(/Open (\S+) /);

/** @type {(visitor: Visitor, choices: Record<string, string>) => Promise<void>} */
async function choose(visitor, choices) {
  for (const [id, value] of Object.entries(choices)) assert.deepEqual(await visitor.page.select(`#${id}`, value), [value]);
}

/** @type {(visitor: Visitor, story: RegExp) => Promise<void>} */
async function deal(visitor, story) {
  await visitor.press("#start");
  await visitor.press("#skip");
  await visitor.sees("#deal[data-state=done] #story", story);
}

/** Presses both buttons before the engine can have made a step. @param {Visitor} visitor */
const startPaused = (visitor) => visitor.page.evaluate(() => ["start", "pause"].forEach((id) => document.getElementById(id)?.click()));

/** @type {(visitor: Visitor, selector: string) => Promise<number>} */
const count = (visitor, selector) => visitor.page.$$eval(selector, (all) => all.length);

/** @type {(visitor: Visitor, selector: string) => Promise<boolean>} */
const inView = (visitor, selector) => visitor.page.$eval(selector, (e) => e.getBoundingClientRect().top >= 0 && e.getBoundingClientRect().bottom <= innerHeight);

test("the demonstration deals, catches a cheat, and can be stopped", async () => {
  const address = await serve(), visitor = await Visitor.open(await chromium(), address, phone, (page) => page.evaluateOnNewDocument(failFirstDownload));
  await visitor.sees("#story", /did not finish loading/);
  await visitor.page.evaluate(() => sessionStorage.setItem("mended", "yes"));
  await visitor.press("#story button", /Try again/);
  await visitor.sees("#story", /signs the terms/);
  assert.ok((await inView(visitor, "#story")) && (await inView(visitor, "#controls")));
  await visitor.look("demonstration");

  await deal(visitor, /every proof holds.*All 6 seats/);
  assert.equal(await count(visitor, "#steps li"), 24); // Each seat signs, shuffles, seals and unseals.
  assert.equal(new Set(await visitor.texts(faceUp)).size, 17);
  const own = await visitor.texts(`.seat:nth-child(3) ${faceUp}`);
  await choose(visitor, { viewer: "2" });
  assert.deepEqual(await visitor.texts(`#seats ${faceUp}`), own);
  assert.equal(await count(visitor, ".card.back"), 10);

  await choose(visitor, { players: "4", fault: "duplicate-card", cheat: "2" });
  await startPaused(visitor);
  for (let steps = 1; (await count(visitor, "#deck .twin")) === 0; steps++) {
    await visitor.page.waitForSelector(`#steps li:nth-child(${steps})`);
    assert.equal(await count(visitor, "#steps li"), steps);
    if ((await count(visitor, "#deck .twin")) === 0) await visitor.press("#next");
  }
  await visitor.sees("#story", /Seat 2 is caught cheating.*invalid proof/);
  await visitor.sees("#deck-caption", /Seat 2’s refused shuffle/);
  assert.equal(await count(visitor, "#deck [title]"), 52);
  await visitor.press("#skip");
  await visitor.sees("#story", /Dealt without seat 2.*3 other seats refused its shuffle/);
  assert.deepEqual([await count(visitor, faceUp), await count(visitor, `.seat.out ${faceUp}`)], [11, 0]);

  // After Back, the form and the table still agree.
  await visitor.page.goto(`${address}site.json`);
  await visitor.page.goBack();
  await visitor.sees("#seats .seat");
  assert.equal(String(await count(visitor, "#seats .seat")), await visitor.page.$eval("select#players", (select) => select.value));
  assert.equal(await count(visitor, "#cheat option"), await count(visitor, "#seats .seat"));

  await choose(visitor, { players: "3", fault: "vanish", cheat: "0" });
  await deal(visitor, /Dealt without seat 0.*2 other seats timed it out/);

  // The page can answer in the middle of so slow a deal only if the engine is in a worker.
  await choose(visitor, { group: "modp4096", players: "6", fault: "" });
  await visitor.press("#start");
  await visitor.press("#skip");
  await visitor.sees("#working");
  await visitor.press("#stop");
  await visitor.sees("#story", /Ready/);
  await choose(visitor, { group: "circl-p256", players: "2" });
  await deal(visitor, /every proof holds.*All 2 seats/);
  await visitor.page.browserContext().close();
  assert.deepEqual(visitor.errors.filter((error) => !error.includes("404")), []); // A bare JSON file has no icon.
});

/** Runs a table, and returns the path of its log. @param {string} command */
async function record(command) {
  const path = join(newFolder(), "table.log");
  await new Program([...command.split(" "), "--log", path]).status;
  return path;
}

/** @type {(name: string, data: Uint8Array | string) => string} */
function file(name, data) {
  const path = join(newFolder(), name);
  writeFileSync(path, data);
  return path;
}

test("the demonstration audits as the command does", async () => {
  const visitor = await Visitor.open(await chromium(), await serve(), desktop);
  const good = await record("deal --players 3"), bytes = readFileSync(good);
  /** @type {[string, string, RegExp][]} */
  const cases = [
    [good, "complete", /3 seats on ristretto255.*Game: deal/],
    [file("flipped.log", bytes.map((byte, i) => (i === bytes.length >> 1 ? byte ^ 1 : byte))), "truncated.*is damaged", /Game: deal/],
    [file("cut.log", bytes.subarray(0, -1)), "truncated", /Game: deal/],
    [await record("deal --players 3 --fault 1:bad-strip"), "cheated.*Seat 1 cheated", /Game: deal/],
    [await record("deal --players 3 --fault 2:vanish"), "timeouts.*Seat 2 timed out", /Game: deal/],
    [await record("deal --players 2 --deck 9 --group modp2048 --mode showdown"), "complete", /modp2048, in showdown mode/],
    [await record("play holdem --auto --hands 1 --players 3"), "complete", /Seat 1 is Bot 1.*Hand 1: .* has the button.* posts 10.*wins.*Stacks: \d+ \d+ \d+/],
  ];
  assert.match(await visitor.audit(file("notes.txt", "These are some notes, and no log.")), /Cannot audit notes.txt.*not a table's log/);
  for (const [log, verdict, story] of cases) {
    const head = await new Program(["audit", log]).prints(/Head: (\w{64})/);
    assert.match(await visitor.audit(log), new RegExp(`^Verdict: ${verdict}.*Head: ${head}`));
    await visitor.sees("#lines", story);
    assert.ok(await inView(visitor, "#verdict"));
  }
  await visitor.close();
});
