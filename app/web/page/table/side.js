// The tabs beside the table. On a phone they cover it, when they are asked for.
import { byId } from "../glue/dom.js";

/** @typedef {"table" | "chat" | "hands" | "ledger" | "proof"} Tab */

const tabs = [...byId("tabs").querySelectorAll("button")];
const toggle = byId("open-side");

/** @param {HTMLElement} chosen */
function select(chosen) {
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", String(tab === chosen));
    tab.tabIndex = tab === chosen ? 0 : -1;
    byId(tab.id.replace("tab", "panel")).hidden = tab !== chosen;
  }
  showNewest("story");
  markRead();
}

/** @param {boolean} open */
export function setSideOpen(open) {
  byId("table").classList.toggle("side-open", open);
  toggle.setAttribute("aria-expanded", String(open));
  toggle.textContent = open ? "Close" : "Menu";
  showNewest("story");
  markRead();
}

/** @param {Tab} name */
export function openTab(name) {
  select(byId(`tab-${name}`));
  setSideOpen(true);
  byId(`tab-${name}`).focus();
}

/**
 * Scrolls a list to its newest line, and reports whether it can be seen.
 * @param {"chat" | "story"} id
 */
export function showNewest(id) {
  const list = byId(id);
  list.scrollTop = list.scrollHeight;
  return list.offsetParent !== null;
}

/** Clears the sign of new chat if the chat can be seen. */
export function markRead() {
  if (showNewest("chat")) byId("table").classList.remove("unread");
}

for (const tab of tabs) tab.onclick = () => select(tab);
byId("tabs").onkeydown = ({ key, target }) => {
  const shown = tabs.filter((tab) => !tab.hidden), at = shown.findIndex((tab) => tab === target);
  const next = key === "ArrowRight" ? shown[(at + 1) % shown.length] : key === "ArrowLeft" ? shown.at(at - 1) : undefined;
  next?.click();
  next?.focus();
};
byId("side").onkeydown = ({ key }) => {
  if (key !== "Escape") return;
  setSideOpen(false);
  toggle.focus();
};
toggle.onclick = () => setSideOpen(toggle.getAttribute("aria-expanded") !== "true");
byId("open-chat").onclick = () => openTab("chat");
byId("verified").onclick = () => openTab("proof");
select(byId(matchMedia("(width < 60rem)").matches ? "tab-table" : "tab-hands"));
