// The audit of a log file.
import { byId, count, element, notice, seconds, sentence } from "./dom.js";
import { Engine } from "./engine.js";

// A long match has more lines than a page can hold. The verdict lists every fault.
const maxLines = 2000;
const tones = { complete: "good", timeouts: "warn", truncated: "warn", cheated: "bad" };

const engine = new Engine();
const section = byId("audit");
const result = byId("verdict");
const lines = byId("lines");

function setState(state) {
  section.dataset.state = state;
  byId("auditing").hidden = state !== "running";
}

function addLine({ kind, text, detail }) {
  lines.hidden = false;
  if (lines.childElementCount < maxLines) lines.append(element("li", kind === "fault" ? "bad" : kind, detail ?? text));
  else if (lines.childElementCount === maxLines) lines.append(element("li", "", "… the rest is checked, but not listed."));
}

function conclude(file, { verdict, meaning, findings = [], steps, head }, milliseconds) {
  notice(result, tones[verdict], `Verdict: ${verdict}`, meaning, ...findings.map(sentence),
    `Verified ${count(steps, "step")} of ${file.name} in ${seconds(milliseconds)}.`);
  if (head) result.append(element("p", "", "Head: ", element("code", "", head)));
}

async function audit(file) {
  lines.replaceChildren();
  lines.hidden = true;
  byId("terms").textContent = "";
  byId("progress").value = 0;
  notice(result, "", `Checking ${file.name}…`);
  setState("running");
  let verdict;
  try {
    const milliseconds = await engine.run("audit", file, (event) => {
      verdict ??= event.verdict;
      if (event.terms) byId("terms").textContent = event.terms;
      if (event.progress) byId("progress").value = event.progress;
      if (event.line) addLine(event.line);
    });
    if (milliseconds === null) return;
    conclude(file, verdict, milliseconds);
    setState("done");
  } catch (error) {
    notice(result, "bad", `Cannot audit ${file.name}`, sentence(error.message));
    setState("failed");
  }
}

byId("file").onchange = ({ target }) => {
  if (target.files.length) audit(target.files[0]);
  target.value = ""; // so that the same file can be chosen again
};
byId("cancel").onclick = () => {
  engine.stop();
  notice(result, "", "Stopped, with no verdict");
  setState("idle");
  byId("file").focus();
};
section.ondragover = (event) => event.preventDefault();
section.ondrop = (event) => {
  event.preventDefault();
  if (event.dataTransfer.files.length) audit(event.dataTransfer.files[0]);
};
