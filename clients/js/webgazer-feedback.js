/** The elements that WebGazer puts on a page, under the ids by which jsPsych finds them. */

import { adviceFor } from "./advice.js";
import { html } from "./dom.js";

const REFRESH_MS = 200;
const TEXT = "font: 14px/1.3 system-ui, sans-serif; color: #e9eef4; background: #0e1217; text-align: center;";
const ABOVE = "position: fixed; z-index: 99999; pointer-events: none;";

export class Feedback {
  #client;
  #shown;
  #timer = setInterval(() => this.#refresh(), REFRESH_MS);
  #eyes = html("div", { style: "position: absolute; inset: 0; scale: -1 1" });
  #advice = html("div", { style: `position: absolute; inset: auto 0 0; padding: 4px; ${TEXT}` });
  #box = html("div", { id: "webgazerFaceFeedbackBox", style: "position: absolute; inset: 0; border: 4px solid red" });
  #container = html("div", {
    id: "webgazerVideoContainer",
    style: `${ABOVE} left: 0; top: 0; width: 320px; height: 240px; background: #1d252f`,
  });
  #dot = html("div", {
    id: "webgazerGazeDot",
    style: `${ABOVE} left: -5px; top: -5px; width: 10px; height: 10px; border-radius: 50%; background: red; display: none`,
  });
  #warning = html("div", { role: "alert", hidden: true, style: `${ABOVE} inset: auto 0 0; padding: 12px; ${TEXT}` });

  /** Only the page's own camera, as `media`, can be shown: the service keeps its picture from other pages. */
  constructor(client, media, shown) {
    this.#client = client;
    this.#shown = shown;
    const style = "width: 100%; height: 100%; object-fit: fill; scale: -1 1";
    if (media) this.#container.append(html("video", { srcObject: media, autoplay: true, muted: true, style }));
    this.#container.append(this.#eyes, this.#advice, this.#box);
    // jsPsych empties the body, so these go beside it.
    document.documentElement.append(this.#container, this.#dot, this.#warning);
    this.redraw();
  }

  redraw() {
    this.#container.hidden = !this.#shown.video;
    this.#box.hidden = !this.#shown.box;
    if (!this.#shown.dot) this.#dot.style.display = "none";
  }

  moveDot(point) {
    if (!this.#shown.dot) return;
    this.#dot.style.display = point ? "block" : "none";
    if (point) this.#dot.style.translate = `${point.x}px ${point.y}px`;
  }

  warn(text) {
    this.#warning.textContent = text;
    this.#warning.hidden = !text;
  }

  remove() {
    clearInterval(this.#timer);
    for (const element of [this.#container, this.#dot, this.#warning]) element.remove();
  }

  async #refresh() {
    if (!this.#shown.video && !this.#shown.box) return;
    const status = await this.#client.status().catch(() => null);
    // jsPsych looks for exactly "green", and only in the first change of style that it is told of.
    this.#box.style.borderColor = status?.eyes.seen ? "green" : "red";
    this.#advice.textContent = adviceFor(status).text;
    const marks = (status?.eyes.boxes ?? []).map(({ x, y, width, height }) => {
      const place = `left: ${100 * x}%; top: ${100 * y}%; width: ${100 * width}%; height: ${100 * height}%`;
      return html("div", { style: `position: absolute; ${place}; outline: 2px solid #5fe0b7; border-radius: 40%` });
    });
    this.#eyes.replaceChildren(...marks);
  }
}
