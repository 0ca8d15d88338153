/** Buttons, and the notices that tell how their actions went. */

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
