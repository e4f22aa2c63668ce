// Builds and runs the Go programs that the tests play against.
import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../../..", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "mentalpoker-browser-"));
/** @type {Program[]} */
const running = [];

export const newFolder = () => mkdtempSync(join(scratch, "folder-"));

/** @param {number[]} values */
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

process.on("SIGTERM", () => process.exit(143));
process.on("exit", () => {
  stopPrograms();
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

export function stopPrograms() {
  for (const program of running.splice(0)) program.process.kill("SIGKILL");
}

/** @type {Map<string, string>} */
const built = new Map();

/**
 * Compiles one of the module's programs, once, and returns its path.
 * @param {string} folder
 * @param {string} source Where the module is.
 */
export function build(folder = "./cmd/mentalpoker", source = root) {
  const key = join(source, folder), path = built.get(key) ?? join(newFolder(), "program.exe");
  if (!built.has(key)) execFileSync("go", ["build", "-buildvcs=false", "-o", path, folder], { cwd: source, stdio: "inherit" });
  built.set(key, path);
  return path;
}

/**
 * Returns the first result of a check that is not false, null or undefined.
 * @template T
 * @param {() => string} describe Says what was awaited, if it never comes.
 * @param {() => T | Promise<T>} check
 * @returns {Promise<Exclude<NonNullable<T>, false>>}
 */
export async function until(describe, check, patience = 240_000) {
  for (const start = Date.now(); Date.now() - start < patience; await sleep(50)) {
    const found = await check();
    if (found !== false && found !== null && found !== undefined) return /** @type {Exclude<NonNullable<T>, false>} */ (found);
  }
  throw new Error(`gave up waiting for ${describe()}`);
}

export class Program {
  output = "";

  /**
   * @param {string[]} args
   * @param {string} [path]
   * @param {Record<string, string>} [environment]
   * @param {string} [folder] Where it runs.
   */
  constructor(args, path = build(), environment = {}, folder = newFolder()) {
    this.process = spawn(path, args, { cwd: folder, env: { ...process.env, ...environment } });
    for (const stream of [this.process.stdout, this.process.stderr]) stream.setEncoding("utf8").on("data", (text) => (this.output += text));
    /** @type {Promise<number | null>} */
    this.status = new Promise((resolve) => this.process.on("close", resolve));
    running.push(this);
  }

  /**
   * Waits for some output, and returns the pattern's first group.
   * @param {RegExp} pattern
   */
  prints(pattern) {
    return until(() => `${pattern} in:\n${this.output}`, () => {
      const found = pattern.exec(this.output)?.[1];
      if (found === undefined && this.process.stdout.closed && this.process.stderr.closed) throw new Error(`no ${pattern} in:\n${this.output}`);
      return found;
    });
  }
}

/**
 * Waits until a server has built its page.
 * @param {string} address
 */
export const pageReady = (address) => until(() => `a page at ${address}`, async () => {
  const response = await fetch(address);
  if ((await response.text()).includes("cannot play")) throw new Error(`${address} could not build its page`);
  return response.ok;
});

/**
 * Starts a relay, and returns the address of its page.
 * @param {string} [path]
 * @param {string[]} flags
 */
export async function startRelay(path, ...flags) {
  const address = await new Program(["relay", "--listen", "127.0.0.1:0", "--state", "state", ...flags], path).prints(/browser:\s+(http\S+)\n/);
  await pageReady(address);
  return address;
}

/**
 * Hosts a table from a terminal whose seat a bot plays, and returns it with its links.
 * @param {string[]} flags
 * @param {string} [path]
 */
export async function startHost(flags, path) {
  const host = new Program(["host", ...flags, "--auto", "--name", "Terminal", "--state", "state"], path);
  const play = await host.prints(/(http\S+#mp2-play\S+)\n/), watch = await host.prints(/(http\S+#mp2-watch\S+)\n/);
  await pageReady(play);
  return { host, play, watch };
}
