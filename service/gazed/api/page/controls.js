/** Buttons, notices, questions and tables, as every view uses them. */

import { html } from "/dom.js";

const NOTICE_MS = 6000;
let noticeTimer;

export const byId = (id) => document.getElementById(id);

/** Screen readers repeat a status that is written again, so unchanged text is left alone. */
export function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** A failure stays until it is dismissed or the next action starts. */
export function notify(text, { failure = false } = {}) {
  const notice = byId("notice");
  const [message, dismiss] = notice.children;
  message.textContent = text;
  notice.hidden = !text;
  notice.classList.toggle("failure", failure);
  dismiss.onclick = () => notify("");
  clearTimeout(noticeTimer);
  if (text && !failure) noticeTimer = setTimeout(dismiss.onclick, NOTICE_MS);
}

export function notifyFailure(error) {
  if (error.code === "cancelled") notify("Cancelled.");
  else notify(error.message, { failure: true });
}

/** An event handler that runs one at a time and shows its failure. The control stays enabled, to keep the focus. */
export function action(work) {
  return async (event) => {
    if (event.type === "submit") event.preventDefault();
    const control = event.submitter ?? event.currentTarget;
    if (control.ariaBusy === "true") return;
    control.ariaBusy = "true";
    notify("");
    await work(event).catch(notifyFailure);
    control.ariaBusy = null;
  };
}

export function button(label, work, properties = {}) {
  return html("button", { onclick: action(work), ...properties }, label);
}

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
