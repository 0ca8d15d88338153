/** What the lists of models and recordings share: their tables, and saving or deleting an entry. */

import { html } from "/dom.js";
import { byId } from "./controls.js";

export function confirmDeletion(question) {
  const dialog = byId("confirm");
  dialog.querySelector("p").textContent = question;
  dialog.returnValue = "no";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

export function save(blob, name) {
  const link = html("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function table(headings, rows) {
  const head = html("tr", {}, ...headings.map((heading) => html("th", { scope: "col" }, heading)));
  return html("div", { className: "scrolls" }, html("table", {}, html("thead", {}, head), html("tbody", {}, ...rows)));
}

export function row(cells, buttons) {
  return html("tr", {}, ...cells.map((cell) => html("td", {}, cell)), html("td", { className: "actions" }, ...buttons));
}

/** Replaces a list, and keeps the keyboard's focus at the same place in it. */
export function redrawList(list, children) {
  const place = [...list.querySelectorAll("button")].indexOf(document.activeElement);
  list.replaceChildren(...children);
  const buttons = list.querySelectorAll("button");
  if (place >= 0) buttons[Math.min(place, buttons.length - 1)]?.focus();
}

export function dateOf(t) {
  return html("time", {}, new Date(t * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }));
}
