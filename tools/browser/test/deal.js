// Times the demonstration's deal, with all six seats in one worker: that of the work tree, and that
// of each commit named as an argument. They take turns, so a change in the machine's load hits all.
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { build, median, newFolder, Program, root, stopPrograms } from "./programs.js";
import { startChromium, Visitor } from "./visitor.js";

const laterDeals = 11;
const browser = await startChromium();

/** @param {string} commit */
function unpack(commit) {
  const folder = newFolder();
  execFileSync("tar", ["-x", "-C", folder], { input: execFileSync("git", ["archive", commit], { cwd: root, maxBuffer: Infinity }) });
  return folder;
}

/**
 * Returns the seconds that the page says a deal took. It waits before and after the start,
 * since drawing the last deal, or reading the page, would take the CPU from this one.
 * @param {Visitor} visitor
 */
async function deal(visitor) {
  await visitor.page.bringToFront();
  await sleep(1000);
  await visitor.press("#start");
  await sleep(1500);
  await visitor.press("#skip");
  return Number(/took ([\d.]+)/.exec(await visitor.sees("#deal[data-state=done] #story"))?.[1]);
}

/** @type {(name: string, source: string) => Promise<{ name: string, visitor: Visitor, first: number, later: number[] }>} */
async function open(name, source) {
  const server = new Program([], build("./examples/browser", source), {}, source);
  const visitor = await Visitor.open(browser, await server.prints(/Open (\S+) /));
  return { name, visitor, first: await deal(visitor), later: [] };
}

const pages = [await open("The work tree", root)];
for (const commit of process.argv.slice(2)) pages.push(await open(commit, unpack(commit)));
for (let turn = 0; turn < laterDeals; turn++) {
  for (const { visitor, later } of pages) later.push(await deal(visitor));
}
for (const { name, first, later } of pages) {
  const ratio = median(later) / median(pages[0]?.later ?? []);
  console.log(`${name}: first deal ${first} s, later deals ${median(later)} s, which is ${ratio.toFixed(1)} times the work tree's`);
  console.log(`  ${later.join(" ")}`);
}
await browser.close();
stopPrograms();
