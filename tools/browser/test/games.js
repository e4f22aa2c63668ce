// The page knows no rules, so any game must work on it, in any browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import { build, Program, startHost, startRelay, until } from "./programs.js";
import { chromium, startFirefox, Visitor } from "./visitor.js";

/** @import { Browser } from "puppeteer-core" */

/**
 * @param {Browser} browser
 * @param {string[]} flags
 * @param {string} [program]
 * @param {(guest: Visitor) => Promise<void>} [onFirstTurn]
 */
async function playAgainstTerminal(browser, flags, program, onFirstTurn) {
  const { host, play } = await startHost([...flags, "--timeout", "5m"], program);
  const guest = await Visitor.open(browser, play);
  await guest.sit("Guest");
  await guest.playUntil("#question[data-ready]");
  await onFirstTurn?.(guest);
  await guest.playUntil();
  await guest.sees("#ending[data-verdict=complete]");
  assert.equal(await guest.page.$eval("#ending code", (code) => code.textContent), await host.prints(/Head: (\w+)/));
  await guest.close();
}

test("a match in Firefox", async () => {
  const firefox = await startFirefox();
  try {
    await playAgainstTerminal(firefox, ["draw", "--players", "2", "--hands", "2"]);
  } finally {
    await firefox.close();
  }
});

test("a game of a user's own program, with dice and a choice of bids", async () => {
  await playAgainstTerminal(await chromium(), ["liarsdice", "--players", "2", "--dice", "2"], build("./examples/liarsdice"), async (guest) => {
    await guest.look("dice");
    assert.match((await guest.ownCards()).join(), /^die showing [1-6],die showing [1-6]$/);
    assert.equal((await guest.texts("#question [type=range]")).length, 1);
    await guest.type("#question [inputmode]", "4");
    await guest.press("#question [value=six]", /4/);
    await until(() => "the bid", async () => (await guest.heard()).some((text) => /You bid 4/.test(text)));
  });
});

test("practice: picking cards, upcards, a full table, and leaving", async () => {
  const address = await startRelay(), player = await Visitor.open(await chromium(), address);
  for (const [game, seats, moment] of /** @type {const} */ ([["gin", "", ".picker"], ["stud", "4", "#question"], ["holdem", "10", "#question"]])) {
    await player.sees("#home");
    await player.page.select("#game", game);
    if (seats) await player.type("[name=players]", seats);
    await player.press("#practise");
    await player.playUntil(moment);
    await player.look(`practice-${game}`);
    if (game === "gin") {
      await player.playUntil("#question[data-ready]");
      await player.answer();
      await player.sees("#question[data-ready]");
      await player.post("leave");
      await player.sees("#ending[data-verdict=complete]");
      await new Program(["audit", await player.download("#ending button")]).prints(/(You|Player) discards?[^]*Verdict: complete/);
    }
    await player.page.evaluate(() => history.back());
  }
  await player.close();
});

test("one's own copy of the page joins a table on another relay", async () => {
  const { play } = await startHost(["gin", "--timeout", "5m"]);
  const own = await new Program(["web", "--listen", "127.0.0.1:0"]).prints(/Open (\S+) /);
  const guest = await Visitor.open(await chromium(), own);
  await guest.type("#link", ` ${play} \n`);
  await guest.sit("Guest");
  await guest.sees("#own .card");
  assert.deepEqual(guest.requests.filter((request) => !request.startsWith(own)), []);
  await guest.close();
});
