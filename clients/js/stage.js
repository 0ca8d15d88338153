/** The overlay on which targets are shown: it covers any page, in full screen where the browser allows. */

import { GazedError } from "./api.js";
import { DemoEye } from "./demo-eye.js";
import { html, stageIsOpen, styleSheet } from "./dom.js";
import { STAGE_CSS } from "./stage-style.js";
import { toScreen, toViewport } from "./viewport.js";

const GLIDE_MS = 300;
const READING_MS = 1500;
const FULL_SCREEN_WAIT_MS = 1500;

/** Runs `work` on a new stage, and always takes the stage down. */
export async function withStage(client, { fullscreen = true }, work) {
  if (stageIsOpen()) throw new GazedError("conflict", "Targets are already being shown.");
  const host = document.documentElement.appendChild(html("gazed-stage"));
  const entering = fullscreen && !document.fullscreenElement;
  let stage;
  try {
    const [{ source }] = await Promise.all([client.status(), entering && enterFullScreen()]);
    stage = new Stage(client, host, source.kind === "demo");
    return await work(stage);
  } finally {
    await stage?.close();
    host.remove();
    if (entering && document.fullscreenElement) await document.exitFullscreen();
  }
}

/** A refusal is no failure: targets are placed rightly in a window too. */
function enterFullScreen() {
  const request = document.documentElement.requestFullscreen?.({ navigationUI: "hide" }).catch(() => {});
  return Promise.race([request, new Promise((resolve) => setTimeout(resolve, FULL_SCREEN_WAIT_MS))]);
}

/** Points are in fractions of the screen. After Escape, `signal` is aborted and everything that waits throws. */
class Stage {
  #life = new AbortController();
  signal = this.#life.signal;
  target = html("div", { className: "target", hidden: true }, html("i"));
  #panel = html("div", { className: "panel", hidden: true, ariaLive: "polite" });
  #hint = html("p", { className: "hint", role: "status" });
  #progress = html("progress", { value: 0, ariaLabel: "Progress" });
  dialog = html(
    "dialog",
    { ariaLabel: "Eye tracker", tabIndex: -1 },
    this.#progress,
    this.#hint,
    this.target,
    this.#panel,
  );
  #point = null;
  #demoEye;

  constructor(client, host, simulated) {
    this.client = client;
    this.#demoEye = simulated ? new DemoEye(client) : null;
    const root = host.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [styleSheet(STAGE_CSS)];
    root.append(this.dialog);
    this.dialog.showModal();
    const cancel = () => this.cancel();
    const { signal } = this;
    this.dialog.addEventListener("close", cancel, { signal });
    // In full screen the browser keeps Escape to itself, and only leaves full screen.
    document.addEventListener("fullscreenchange", () => document.fullscreenElement || cancel(), { signal });
    document.addEventListener("visibilitychange", () => document.hidden && this.#point && cancel(), { signal });
    addEventListener("resize", () => this.#point && this.place(this.#point), { signal });
  }

  cancel() {
    this.#life.abort(new GazedError("cancelled", "Cancelled."));
  }

  async close() {
    this.cancel();
    this.dialog.close();
    await this.#demoEye?.lookAt(null);
  }

  /** The point at fractions `u`, `v` of the part of the screen that the stage covers. */
  at(u, v) {
    const first = toScreen({ x: 0, y: 0 });
    const last = toScreen({ x: this.dialog.clientWidth, y: this.dialog.clientHeight });
    const between = (from, to, share) => Math.max(from, 0) * (1 - share) + Math.min(to, 1) * share;
    return { x: between(first.x, last.x, u), y: between(first.y, last.y, v) };
  }

  /** Puts the target at a point at once. */
  place(point) {
    const { x, y } = toViewport(point);
    this.#point = point;
    if (!this.#panel.hidden) this.dialog.focus();
    this.#panel.hidden = true;
    this.target.hidden = false;
    this.target.style.translate = `${x}px ${y}px`;
    this.#demoEye?.lookAt(point);
  }

  /** Glides the target to a point, where it starts to shrink, which draws the eye to its centre. */
  async show(point) {
    const from = this.#point && this.target.style.translate;
    this.place(point);
    if (from)
      this.target.animate({ translate: [from, this.target.style.translate] }, { duration: GLIDE_MS, easing: "ease" });
    await this.wait(GLIDE_MS);
    this.target.firstChild.animate({ scale: [1, 0.4] }, { duration: 700, easing: "ease-out", fill: "forwards" });
  }

  hint(text = "") {
    this.#hint.textContent = text;
  }

  progress(share) {
    this.#progress.value = share;
  }

  /** Replaces the target with a title and what follows it; strings become paragraphs. */
  say(title, ...content) {
    const parts = content.map((part) => (typeof part === "string" ? html("p", {}, part) : part));
    this.#panel.replaceChildren(html("div", {}, html("h1", {}, title), ...parts));
    this.#panel.hidden = false;
    this.target.hidden = true;
    this.#point = null;
    this.hint();
    this.progress(0);
  }

  /** Says something, and gives the key of the choice that is made. The first has the focus; `cancel` is Escape. */
  ask(title, content, choices) {
    return this.until((resolve) => {
      const buttons = Object.entries(choices).map(([key, label]) =>
        html("button", { onclick: () => (key === "cancel" ? this.cancel() : resolve(key)) }, label),
      );
      this.say(title, ...content, html("div", { className: "choices" }, ...buttons));
      buttons[0].focus();
    });
  }

  async announce(title, text) {
    this.say(title, text);
    await this.wait(READING_MS);
  }

  wait(duration_ms) {
    return this.until((resolve) => setTimeout(resolve, duration_ms));
  }

  /** A promise that Escape rejects. */
  until(start) {
    this.signal.throwIfAborted();
    const settled = new AbortController();
    return new Promise((resolve, reject) => {
      this.signal.addEventListener("abort", () => reject(this.signal.reason), { signal: settled.signal });
      start(resolve, settled.signal);
    }).finally(() => settled.abort());
  }
}
