// A table's links, to send or to scan.
import { button, element } from "../glue/dom.js";

/** @import { Invite } from "../messages.js" */

/** @param {string[]} rows */
function qrCode(rows) {
  const margin = 3, canvas = element("canvas", "qr");
  canvas.width = canvas.height = rows.length + 2 * margin;
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", "The link as a QR code");
  const pen = canvas.getContext("2d");
  if (!pen) return undefined;
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.fillStyle = "#000";
  rows.forEach((row, y) => [...row].forEach((dot, x) => dot === "1" && pen.fillRect(margin + x, margin + y, 1, 1)));
  return canvas;
}

/** @type {(label: string, link: string) => HTMLElement} */
function linkRow(label, link) {
  const field = element("input", "");
  field.readOnly = true;
  field.value = link;
  field.onfocus = () => field.select();
  const copy = button("Copy", () => {
    field.select();
    // The Clipboard API is missing on plain HTTP, and this works everywhere.
    copy.textContent = document.execCommand("copy") ? "Copied" : "Copy";
  });
  const send = "share" in navigator && button("Send", () => navigator.share({ url: link }).catch(() => {}));
  return element("label", "", label, element("span", "row", field, copy, send));
}

/**
 * @param {Invite} invite
 * @param {boolean} both Whether a player is also given the watchers' link.
 */
export function drawShare({ play, watch, code }, both) {
  const local = ["localhost", "127.0.0.1", "[::1]"].includes(new URL(watch).hostname);
  return element("div", "share",
    local && element("p", "notice warn", "This link works only on this machine. For others, create the table at an address that they can reach."),
    code ? qrCode(code) : undefined,
    play !== undefined && linkRow("Anyone with this link can take a seat", play),
    (both || !play) && linkRow("This link is only for watching", watch));
}
