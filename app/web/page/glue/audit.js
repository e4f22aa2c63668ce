// The audit of a log file. A page has one, in the elements whose ids are used here.
import { prose } from "./cards.js";
import { byId, count, element, button, notice } from "./dom.js";
import { Engine } from "./engine.js";

/** @import { AuditMessage, End, Line, Problem } from "./messages.js" */

// A long match has more lines than a page can hold. The verdict lists every fault.
const maxLines = 2000;

/** @type {Record<End["verdict"], string>} */
export const tones = { complete: "good", timeouts: "warn", truncated: "warn", cheated: "bad", "": "" };

const section = byId("audit");
const chooser = byId("file", HTMLInputElement);
const progress = byId("progress", HTMLProgressElement);
const result = byId("verdict");
const lines = byId("lines");

/** @type {Engine<{ do: "audit" }, AuditMessage> | undefined} */
let engine;

/** @param {"idle" | "running" | "done" | "failed"} state */
function setState(state) {
  if (state !== "running") engine?.stop();
  section.dataset.state = state;
  byId("auditing").hidden = state !== "running";
  result.scrollIntoView({ block: state === "done" ? "start" : "nearest" });
}

/** @param {Line} line */
function addLine({ kind, text, detail }) {
  lines.hidden = false;
  if (lines.childElementCount < maxLines) lines.append(element("li", kind, ...prose(detail ?? text)));
  else if (lines.childElementCount === maxLines) lines.append(element("li", "", "… the rest is checked, but not listed."));
}

/** @param {File} file */
function audit(file) {
  const start = performance.now();
  /** @param {Problem} problem */
  const fail = ({ title, advice, remedy }) => {
    notice(result, "bad", `Cannot audit ${file.name}`, `${title}. ${advice}`);
    if (remedy) result.append(button("Try again", () => audit(file)));
    setState("failed");
  };
  /** @param {End} end */
  const conclude = ({ verdict, meaning, findings, steps, head }) => {
    const seconds = ((performance.now() - start) / 1000).toFixed(2);
    notice(result, tones[verdict], `Verdict: ${verdict}`, meaning, ...(findings ?? []), `Verified ${count(steps, "step")} of ${file.name} in ${seconds}\u00a0s.`);
    if (head) result.append(element("p", "", "Head: ", element("code", "", head)));
    setState("done");
  };

  engine?.stop();
  engine = new Engine((/** @type {AuditMessage} */ message) => {
    if (message.audit) progress.value = message.audit.progress;
    message.audit?.lines.forEach(addLine);
    if (message.end) conclude(message.end);
    if (message.problem) fail(message.problem);
  }, fail);
  engine.send({ do: "audit" }, file);

  lines.replaceChildren();
  lines.hidden = true;
  progress.removeAttribute("value");
  notice(result, "", `Checking ${file.name}…`);
  setState("running");
}

chooser.onchange = () => {
  const file = chooser.files?.[0];
  if (file) audit(file);
  chooser.value = ""; // The same file can then be chosen again.
};
byId("cancel").onclick = () => {
  notice(result, "", "Stopped, with no verdict");
  setState("idle");
  chooser.focus();
};
section.addEventListener("dragover", (event) => event.preventDefault());
section.addEventListener("drop", (event) => {
  event.preventDefault();
  const file = event.dataTransfer?.files[0];
  if (file) audit(file);
});
