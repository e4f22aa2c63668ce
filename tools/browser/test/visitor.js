// Drives real browsers, as a person would.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { newFolder, until } from "./programs.js";

/** @import { Browser, BrowserContext, Page } from "puppeteer-core" */

/** Chromium takes this name to loopback, and gives its pages only what plain HTTP allows. */
export const plainHost = "poker.test";

export const phone = { width: 360, height: 640, deviceScaleFactor: 1 }, desktop = { width: 1280, height: 800, deviceScaleFactor: 1 };

/** @param {string[]} names */
function findProgram(...names) {
  const folders = process.env["PATH"]?.split(delimiter) ?? [];
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  assert.ok(found, `${names[0]} is not on PATH`);
  return found;
}

export const startChromium = () => puppeteer.launch({
  executablePath: findProgram("chromium", "chromium-browser", "google-chrome"),
  timeout: 120_000,
  args: [
    ...["gpu", "quic", "background-networking", "component-update", "sync"].map((feature) => `--disable-${feature}`),
    "--no-proxy-server", `--host-resolver-rules=MAP ${plainHost} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`,
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []), // Chromium will not run its sandbox as root.
  ],
});

export const startFirefox = () => puppeteer.launch({
  browser: "firefox",
  executablePath: findProgram("firefox-esr", "firefox"),
  timeout: 120_000,
  // With no names to look up and no proxy, it can reach only the address that a test gives it.
  extraPrefsFirefox: { "network.dns.disabled": true, "network.proxy.type": 0, "network.trr.mode": 5 },
});

/** @type {Promise<Browser> | undefined} */
let shared;

/** Returns the Chromium that the tests share. */
export const chromium = () => (shared ??= startChromium());

export const closeChromium = async () => (await shared)?.close();

/** Runs in the page before its own code, and keeps every message that the engine sends. */
function overhear() {
  /** @type {string[]} */
  const heard = [];
  const Real = Worker;
  class Overheard extends Real {
    /** @param {ConstructorParameters<typeof Worker>} args */
    constructor(...args) {
      super(...args);
      this.addEventListener("message", ({ data }) => heard.push(data.text ?? ""));
    }
  }
  Object.assign(globalThis, { heard, Worker: Overheard });
}

/** A Visitor is one tab. */
export class Visitor {
  /** What the page has complained of. A test expects nothing here. @type {string[]} */
  errors = [];
  /** Every address that it has asked for, without the fragment, and its referrer. @type {string[]} */
  requests = [];

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    page.on("request", (request) => this.requests.push(`${request.url().split("#")[0]} ${request.headers()["referer"] ?? ""}`));
    page.on("pageerror", (error) => this.errors.push(String(error)));
    page.on("console", (message) => message.type() === "error" && !/WebSocket/.test(message.text()) && this.errors.push(message.text()));
  }

  /**
   * Opens an address. Given a browser, the tab has storage of its own.
   * @param {Browser | BrowserContext} within
   * @param {string} address
   * @param {typeof phone} [size]
   * @param {(page: Page) => Promise<unknown>} [prepare]
   */
  static async open(within, address, size = phone, prepare) {
    const context = "createBrowserContext" in within ? await within.createBrowserContext() : within;
    const visitor = new Visitor(await context.newPage());
    visitor.page.setDefaultTimeout(120_000);
    await visitor.page.setViewport(size);
    await visitor.page.evaluateOnNewDocument(overhear);
    await prepare?.(visitor.page);
    await visitor.page.goto(address);
    return visitor;
  }

  async close() {
    await this.page.browserContext().close();
    assert.deepEqual(this.errors, []);
  }

  /**
   * Returns the text of each element that matches and can be seen.
   * @param {string} selector
   */
  texts(selector) {
    return this.page.evaluate((s) => [...document.querySelectorAll(s)].filter((e) => e.checkVisibility()).map((e) => e.textContent ?? ""), selector);
  }

  /**
   * Waits until an element that can be seen has some text, and returns that element's text.
   * @param {string} selector
   */
  async sees(selector, pattern = /^/) {
    let screen = "";
    return until(() => `${pattern} in ${selector}, with errors [${this.errors}] and on the screen:\n${screen}`, async () => {
      const found = (await this.texts(selector).catch(() => [])).find((text) => pattern.test(text));
      if (found === undefined) screen = await this.page.evaluate(() => document.body.innerText).catch(() => "");
      return found;
    }, 90_000);
  }

  /**
   * Presses the first button that can be seen and has some text.
   * @param {string} selector
   */
  async press(selector, pattern = /^/) {
    const text = await this.sees(selector, pattern);
    for (const candidate of await this.page.$$(selector)) {
      if (await candidate.evaluate((e, wanted) => e.checkVisibility() && e.textContent === wanted, text)) return candidate.click();
    }
    assert.fail(`${selector} has gone`);
  }

  /** @type {(selector: string, text: string) => Promise<void>} */
  async type(selector, text) {
    await this.sees(selector);
    await this.page.$eval(selector, (e) => e instanceof HTMLInputElement && (e.focus(), e.select()));
    await this.page.keyboard.type(text);
  }

  /** @param {string} name */
  async sit(name) {
    await this.type("#name", name);
    await this.page.keyboard.press("Enter");
    await this.sees("#table");
  }

  /** Returns the participant's own cards, as a screen reader names them. */
  ownCards() {
    return this.page.$$eval("#own .card", (cards) => cards.map((card) => card.getAttribute("aria-label") ?? ""));
  }

  /** Answers the question on the screen with the mildest of its options, picking a card if need be. */
  async answer() {
    const options = "#question .option:enabled";
    if (!(await this.page.$(options))) await this.page.click("#question .picker button:not(.barred)");
    const mild = await this.page.$(`${options}:is([value=check], [value=call], [value=show], [value=draw], [value=pass])`);
    await (mild ?? (await this.page.$(options)))?.click();
  }

  /**
   * Plays until something can be seen: by default, the end of the table. Others may play along.
   * @param {string} selector
   */
  async playUntil(selector = "#ending", /** @type {Visitor[]} */ others = []) {
    let screen = "";
    await until(() => `${selector}, with errors [${this.errors}] and on the screen:\n${screen}`, async () => {
      for (const player of [this, ...others]) {
        const asked = (await player.texts("#question[data-ready]")).length > 0;
        if ((await this.texts(selector)).length > 0) return true;
        assert.deepEqual(await player.texts("#problem"), []);
        if (asked) await player.answer();
      }
      screen = await this.page.evaluate(() => document.body.innerText);
      await sleep(100);
      return false;
    }, 150_000);
  }

  /**
   * Chooses a file to audit, and returns the verdict.
   * @param {string} path
   */
  async audit(path) {
    await this.page.$eval("#audit", (section) => section.removeAttribute("data-state"));
    await (await this.page.$("input#file"))?.uploadFile(path);
    return this.sees("#audit:is([data-state=done], [data-state=failed]) #verdict");
  }

  /**
   * Presses a button that downloads the log, and returns where the file is.
   * @param {string} selector
   */
  async download(selector) {
    const downloadPath = newFolder(), session = await this.page.browser().target().createCDPSession();
    await session.send("Browser.setDownloadBehavior", { behavior: "allow", downloadPath, browserContextId: this.page.browserContext().id });
    await this.press(selector, /Download/);
    return join(downloadPath, await until(() => "a download", () => readdirSync(downloadPath).find((name) => name.endsWith(".log"))));
  }

  /** Returns the bytes of everything that the site has stored, by key. */
  async stored() {
    /** @type {[string, number[]][]} */
    const records = await this.page.evaluate(() => new Promise((resolve) => {
      const opening = indexedDB.open("mentalpoker");
      opening.onsuccess = () => {
        const store = opening.result.transaction("records").objectStore("records"), keys = store.getAllKeys(), values = store.getAll();
        const local = ["localStorage", [...new TextEncoder().encode(JSON.stringify([localStorage, sessionStorage, document.cookie]))]];
        values.onsuccess = () => resolve([local, ...keys.result.map((key, i) => [String(key), [...values.result[i]]])]);
      };
    }));
    return new Map(records.map(([key, bytes]) => [key, Buffer.from(bytes)]));
  }

  /** Returns every message that the engine has sent since the page loaded. @returns {Promise<string[]>} */
  heard() {
    return this.page.evaluate(() => Reflect.get(globalThis, "heard"));
  }

  /** Opens one of the tabs beside the table. @param {string} name */
  async openTab(name) {
    if ((await this.texts("#open-side[aria-expanded=false]")).length > 0) await this.press("#open-side");
    await this.press(`#tab-${name}`);
  }

  /**
   * Makes a post, and confirms it if the page asks. On a phone a new question closes the
   * menu, so call this when none is on its way.
   * @param {string} name
   */
  async post(name) {
    await this.openTab("table");
    await this.press(`#posts button[value=${name}]`);
    if ((await this.texts("#confirm")).length > 0) await this.press("#confirm-yes");
  }

  /**
   * Checks that nothing overflows sideways. If SCREENSHOTS names a folder, it also saves
   * the screen there, for a phone in light colours and a desktop in dark.
   * @param {string} name
   */
  async look(name) {
    assert.ok(await this.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${name} is too wide`);
    const folder = process.env["SCREENSHOTS"], before = this.page.viewport();
    if (!folder) return;
    mkdirSync(folder, { recursive: true });
    for (const [kind, size, value] of /** @type {const} */ ([["phone", phone, "light"], ["desktop", desktop, "dark"]])) {
      await this.page.setViewport(size);
      await this.page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }, { name: "prefers-reduced-motion", value: "reduce" }]);
      await this.page.screenshot({ path: `${join(folder, `${name}-${kind}`)}.png`, fullPage: true });
    }
    await this.page.setViewport(before);
  }
}
