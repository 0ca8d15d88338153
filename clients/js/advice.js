/** The one thing that a person most needs to know about the camera's picture. */

import { html } from "./dom.js";

const REFRESH_MS = 400;

/** A paragraph that keeps itself up to date for as long as it is shown. */
export function liveAdvice(client) {
  const paragraph = html("p", { className: "advice" });
  const refresh = async () => {
    const { text, fine } = adviceFor(await client.status().catch(() => null));
    if (paragraph.textContent !== text) paragraph.textContent = text;
    paragraph.classList.toggle("fine", fine);
    if (paragraph.offsetParent) setTimeout(refresh, REFRESH_MS);
  };
  refresh();
  return paragraph;
}

/** `status` is the answer of `GET /v1/status`, or null when there was none. */
export function adviceFor(status) {
  if (!status) return { fine: false, text: "The service does not answer." };
  const { source, eyes } = status;
  if (source.state !== "running" && source.kind === "push") {
    return { fine: false, text: "No picture yet. Turn on the browser's camera." };
  }
  if (source.state !== "running")
    return { fine: false, text: source.message ?? "No picture is coming from the camera." };
  if (eyes.advice.length) return { fine: false, text: eyes.advice[0].message };
  if (!eyes.seen) return { fine: false, text: "No eyes are seen. Face the camera." };
  return {
    fine: true,
    text: source.kind === "demo" ? "The simulated eye is seen clearly." : "Your eyes are seen clearly.",
  };
}
