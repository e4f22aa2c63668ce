// The first page: a new table, practice, a pasted link, and this browser's tables.
import { button, byId, capital, element, fill } from "./glue/dom.js";
import { confirmed, preferences, showScreen } from "./screens.js";

/** @import { GameOption, Home, Plan, Send, StoredTable } from "./messages.js" */

const chooser = byId("game", HTMLSelectElement);
/** @param {string} id */
const typed = (id) => byId(id, HTMLInputElement).value.trim();

/** @param {GameOption} option */
function field({ name, help, kind, default: usual, min, max, choices }) {
  const title = capital(name.replaceAll("-", " ")), about = element("small", "", help);
  if (choices) {
    const menu = element("select", "", ...choices.map((choice) => new Option(choice, choice, false, choice === usual)));
    menu.name = name;
    return element("label", "wide", title, menu, about);
  }
  const input = element("input", "");
  input.name = name;
  if (kind === "switch") {
    Object.assign(input, { type: "checkbox", value: "true" });
    return element("label", "wide check", input, element("span", "", `${title}: `, about));
  }
  // A phone's keypad for numbers has no slash.
  Object.assign(input, { inputMode: kind === "parts" ? "text" : "numeric", placeholder: usual });
  if (name !== "players") return element("label", "wide", title, input, about);
  Object.assign(input, { value: usual, disabled: min === max });
  return element("label", "", min === max ? "Players" : `Players (${min} to ${max})`, input);
}

/** Returns the form as it was typed. The engine checks it. */
function readPlan() {
  const given = [...new FormData(byId("plan", HTMLFormElement))].map(([name, value]) => [name, String(value).trim()]);
  const options = Object.fromEntries(given.filter(([, value]) => value !== ""));
  /** @type {Plan} */
  const plan = { game: chooser.value, options, bots: Number(typed("bots")), seconds: Number(byId("seconds", HTMLSelectElement).value) };
  return plan;
}

/** @type {(table: StoredTable, send: Send) => HTMLElement} */
function storedRow({ invite, title, name, since, over }, send) {
  const link = element("a", "", title);
  link.href = `#${invite}`;
  const when = new Date(since).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const loss = over ? "This erases the table's log from this browser." : "This erases your seat's keys, so you could never return to it.";
  const forget = async () => {
    if (await confirmed(loss, "Forget")) send({ do: "forget", invite });
  };
  const about = [name, when, over && "finished"].filter(Boolean).join(" · ");
  return element("li", "box stored", element("span", "", link, element("small", "hint", about)), button("Forget", forget));
}

/**
 * @param {Home} home
 * @param {string} relay This site's own relay, if it has one.
 * @param {Send} send
 */
export function showHome({ games, tables }, relay, send) {
  fill(chooser, ...games.map(({ name, title }) => new Option(title, name)));
  const showOptions = () => {
    const [players, ...others] = (games[chooser.selectedIndex]?.options ?? []).map(field);
    fill(byId("first-options"), players);
    fill(byId("options"), ...others);
  };
  chooser.onchange = showOptions;
  showOptions();
  byId("host-name", HTMLInputElement).value = preferences.get("name");
  byId("relay-field").hidden = relay !== "";
  byId("stored").hidden = tables.length === 0;
  fill(byId("stored-tables"), ...tables.map((table) => storedRow(table, send)));

  const error = byId("plan-error");
  byId("plan").onsubmit = (event) => {
    event.preventDefault();
    const plan = readPlan();
    error.textContent = "";
    if (!typed("host-name")) error.textContent = "Type your name first.";
    else if (!Number.isSafeInteger(plan.bots)) error.textContent = "Bots must be a whole number.";
    else if (!relay && !typed("relay")) error.textContent = "This site has no relay of its own, so type the address of one.";
    if (error.textContent) return;
    preferences.set("name", typed("host-name"));
    send({ do: "host", plan, name: typed("host-name"), relay: relay || typed("relay"), token: typed("token") });
  };
  byId("practise").onclick = () => send({ do: "practice", plan: { ...readPlan(), bots: 0, seconds: 0 } });
  byId("paste").onsubmit = (event) => {
    event.preventDefault();
    location.hash = typed("link").replace(/^.*#/, "").replace(/[^a-z0-9-]/gi, "");
  };
  showScreen("home");
}
