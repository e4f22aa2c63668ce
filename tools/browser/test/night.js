// A night of hold'em among browsers and a terminal, on plain HTTP.
import assert from "node:assert/strict";
import { test } from "node:test";
import { via } from "./line.js";
import { Program, startRelay, until } from "./programs.js";
import { chromium, desktop, plainHost, Visitor } from "./visitor.js";

const markup = "<img src=x><b>Bo";

/**
 * Returns a player's cards in the first hand, in each way that they are ever written.
 * @param {Visitor} player
 */
async function spellings(player) {
  await player.sees("#own .card");
  const views = (await player.heard()).flatMap((text) => JSON.parse(text).frame?.view ?? []);
  /** @type {string[]} */
  const cards = views.map((view) => view.seats[view.seat]?.piles?.[0].cards ?? []).find((own) => own.length > 0);
  assert.equal(cards.length, 2);
  const symbols = new Map(Object.entries({ s: "♠", h: "♥", d: "♦", c: "♣" }));
  return [...cards.flatMap((card) => [`"${card}"`, card.charAt(0) + symbols.get(card.charAt(1))]), ...(await player.ownCards()).map((name) => `"${name}"`)];
}

/**
 * Returns all that a page has: its elements, the engine's messages and its storage.
 * @param {Visitor} visitor
 * @param {boolean} stores
 */
const everything = async (visitor, stores) => Buffer.concat([
  Buffer.from([await visitor.page.content(), ...(await visitor.heard())].join("\n")), ...(stores ? (await visitor.stored()).values() : []),
]);

test("a night among two browsers, a terminal, a latecomer and a watcher", async () => {
  const browser = await chromium(), address = via(await startRelay(), plainHost);
  const ada = await Visitor.open(browser, address, desktop);
  await ada.type("#host-name", "Ada");
  assert.equal(await ada.page.evaluate(() => isSecureContext), false);
  await ada.look("home");
  await ada.type("[name=players]", "11");
  await ada.press("#create");
  await ada.sees("#plan-error", /from 2 to 10, not 11/);
  await ada.type("[name=players]", "5");
  await ada.press("#more summary");
  await ada.type("[name=stack]", "1000000"); // Whatever the cards, nobody runs out.
  await ada.type("[name=blinds]", "5/10");
  await ada.page.select("#seconds", "300");
  await ada.press("#create");
  await ada.sees("#lobby .qr");
  const [play = "", watch = ""] = await ada.page.$$eval("#side-share input", (fields) => fields.map((field) => field.value));
  assert.equal(ada.page.url(), play);

  const bo = await Visitor.open(browser, play);
  await bo.sees("#who-serves", /Whoever serves this page could change it to read your cards/);
  await bo.look("join");
  await bo.sit(markup);
  await ada.sees("#roster li", /Bo/);
  const terminal = new Program(["join", play, "--relay", address.replace(plainHost, "127.0.0.1"), "--auto", "--name", "Terminal", "--state", "state"]);
  await ada.sees("#roster li", /Terminal/);
  await ada.look("lobby");
  const watcher = await Visitor.open(browser, watch);
  await ada.press("#quick-posts [value=start]");

  // Nobody has moved, so no card has been shown.
  const [adas, bos] = [await spellings(ada), await spellings(bo)];
  await watcher.sees("#others .card.back");
  const [atAda, atBo, atWatcher] = [await everything(ada, true), await everything(bo, true), await everything(watcher, false)];
  assert.ok(atAda.includes(adas[0] ?? "?") && atBo.includes(bos.at(-1) ?? "?"), "the search finds a player's own cards");
  for (const card of adas) assert.ok(!atBo.includes(card) && !atWatcher.includes(card), `${card} has leaked`);
  for (const card of bos) assert.ok(!atAda.includes(card) && !atWatcher.includes(card), `${card} has leaked`);

  await ada.sees("#question .seconds", /^[34]:\d\d$/);
  assert.match(await ada.page.title(), /Your turn/);
  await ada.look("turn");
  await bo.press("#open-chat");
  await bo.type("#chat-text", "<script>hello</script>\n");
  await ada.sees("#chat-peek", /<script>hello<\/script>/);
  await bo.sees("#chat li", /hello/);
  await bo.look("chat");
  await bo.press("#open-side");

  // A raise by keyboard alone.
  await ada.sees("#question[data-ready]");
  await ada.page.keyboard.type("r");
  await ada.page.keyboard.type("135\n");
  await watcher.sees("#ticker, .note", /raises to 135/);

  const cy = await Visitor.open(browser, play);
  await cy.sit("Cy");
  await bo.sees("#question");
  await bo.post("sit-out");
  await cy.playUntil("#own .card", [ada, bo]);
  await bo.sees("#status", /You are sitting out/);
  await bo.look("sitting-out");
  await bo.press("#quick-posts [value=back]");
  await bo.openTab("hands");
  await bo.press("#earlier summary", /^1\. /);
  assert.deepEqual(await bo.page.waitForSelector("#earlier .cards").then((row) => row?.$$eval(".card", (cards) => cards.map((card) => `"${card.ariaLabel}"`))), bos.slice(-2));
  await bo.look("hands");
  await bo.openTab("proof");
  await bo.sees("#checks", /shuffled \d times/);
  await bo.look("proof");
  await ada.openTab("table");
  await ada.look("host-menu");

  await ada.post("end");
  await ada.playUntil("#ending", [bo, cy]);
  const head = await terminal.prints(/Head: (\w+)/);
  for (const visitor of [ada, bo, cy, watcher]) {
    await visitor.sees("#ending[data-verdict=complete] .ledger", /Ada/);
    assert.equal(await visitor.page.$eval("#ending code", (code) => code.textContent), head);
  }
  await bo.look("end");

  // The log outlasts a reload, and both auditors accept it.
  await bo.page.reload();
  await bo.sees("#ending");
  await bo.look("finished");
  for (const log of [await bo.download("#ending button"), await watcher.download("#ending button")]) {
    assert.equal(await new Program(["audit", log]).prints(/Verdict: complete[^]*Head: (\w+)/), head);
    await cy.page.goto(address);
    assert.match(await cy.audit(log), new RegExp(`^Verdict: complete.*${head}`));
  }
  await cy.sees("#lines", new RegExp(markup));
  await cy.sees("#stored", /Cy.*finished/);
  await cy.look("audit");

  for (const visitor of [ada, bo, cy, watcher]) {
    assert.equal(await visitor.page.$("img, main script"), null);
    assert.deepEqual(visitor.requests.filter((request) => request.includes("mp2-") || !request.replace("blob:", "").startsWith(address)), []);
    await visitor.close();
  }
});

test("an all-in is not given away, the loser rebuys, and a guest leaves and joins again", async () => {
  const browser = await chromium(), ada = await Visitor.open(browser, await startRelay());
  await ada.type("#host-name", "Ada");
  await ada.page.select("#seconds", "300");
  await ada.press("#create");
  await ada.sees("#lobby .qr");
  const bo = await Visitor.open(browser, ada.page.url());
  await bo.sit("Bo");
  for (const player of [ada, bo]) {
    // This keeps the board as it was when a rebuy was first urged.
    await player.page.evaluate(() => new MutationObserver(() => {
      if (document.querySelector("#quick-posts [value=rebuy]")) document.body.dataset["board"] ??= String(document.querySelectorAll("#middle .card:not(.slot)").length);
    }).observe(document.body, { childList: true, subtree: true }));
  }
  await ada.press("#quick-posts [value=start]");

  const loser = await until(() => "a loser", async () => {
    for (const player of [ada, bo]) {
      if ((await player.texts("#quick-posts [value=rebuy]")).length > 0) return player;
      if ((await player.texts("#question[data-ready]")).length === 0) continue;
      const canRaise = (await player.texts(".presets")).length > 0;
      if (canRaise) await player.press(".presets button", /All-in/);
      await (canRaise ? player.press(".option:last-child") : player.answer());
    }
    return undefined;
  });
  assert.equal(await loser.page.$eval("body", (body) => body.dataset["board"]), "5");
  await loser.look("rebuy");
  await loser.press("#quick-posts [value=rebuy]");

  /** Has Ada alone play, until Bo sees something. @param {string} selector */
  const boAwaits = (selector) => until(() => selector, async () => {
    if ((await ada.texts("#question[data-ready]")).length > 0) await ada.answer();
    return (await bo.texts(selector)).length > 0;
  });
  await boAwaits("#question[data-ready]");
  await bo.post("leave");
  await boAwaits("#ending");
  await bo.look("left");
  await bo.press("#ending button", /Join again/);
  await bo.sit("Cy");
  await boAwaits("#own .card");
  await bo.close();
  await ada.close();
});
