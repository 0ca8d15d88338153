/**
 * The procedure of Tan, Kriegman and Ahuja (2002, section 4): align a crosshair with a marker, and click.
 * Markers come at random places that include the corners, and the frames are those from just before the click.
 */

import { beforeClick, nullOn } from "./api.js";
import { html } from "./dom.js";
import { shuffled } from "./procedures.js";
import { toViewport } from "./viewport.js";

export const MOST_MARKERS = 252;
export const FEWEST_MARKERS = 6;

const EDGE = 0.03;
const ALIGNED_PX = 12;
const SOONEST_CLICK_MS = 600; // Any sooner, and the frames before the click show the eye on its way.
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STEP_PX = 8;
const LONG_STEP_PX = 64;

export async function showCrosshairs(stage, run, count) {
  const crosshair = new Crosshair(stage);
  const waiting = markers(count);
  let missed = false;
  try {
    while (waiting.length) {
      const done = count - waiting.length;
      const mayFinish = done >= FEWEST_MARKERS;
      const point = stage.at(...waiting[0]);
      stage.place(point);
      stage.progress(done / count);
      const state = missed ? "Your eyes were not seen. Click this marker again" : `${done} of ${count}`;
      stage.hint(`${state} · ${mayFinish ? "Enter finishes now · " : ""}Esc cancels`);
      const clicked_ms = await crosshair.clickOn(point, mayFinish);
      if (clicked_ms === null) return;
      const sample = { ...point, ...beforeClick(stage.client.serviceTime(clicked_ms)) };
      missed = !(await run.add(sample, { signal: stage.signal }).catch(nullOn("no_eyes")));
      if (!missed) waiting.shift();
    }
  } finally {
    crosshair.remove();
  }
}

/** The corners come among the first markers, so that a run that is stopped early has them too. */
function markers(count) {
  const corners = [EDGE, 1 - EDGE].flatMap((u) => [
    [u, EDGE],
    [u, 1 - EDGE],
  ]);
  const anywhere = () => EDGE + (1 - 2 * EDGE) * Math.random();
  const all = [...corners, ...Array.from({ length: count - corners.length }, () => [anywhere(), anywhere()])];
  return [...shuffled(all.slice(0, FEWEST_MARKERS)), ...all.slice(FEWEST_MARKERS)];
}

/** The cursor, moved by the pointer or the arrow keys. */
class Crosshair {
  #stage;
  #element = html("div", { className: "crosshair" });
  #at;

  constructor(stage) {
    this.#stage = stage;
    stage.dialog.append(this.#element);
    stage.dialog.classList.add("aiming");
    stage.dialog.onpointermove = (event) => this.#move(event.clientX, event.clientY);
    this.#move(innerWidth / 2, innerHeight / 2);
  }

  remove() {
    this.#element.remove();
    this.#stage.dialog.classList.remove("aiming");
    this.#stage.dialog.onpointermove = null;
  }

  /** The page time of a click on the marker at `point`, or null when the person finishes early. */
  clickOn(point, mayFinish) {
    const shown_ms = performance.now();
    return this.#stage.until((resolve, signal) => {
      const click = ({ timeStamp }) => {
        const marker = toViewport(point);
        const aligned = Math.hypot(marker.x - this.#at.x, marker.y - this.#at.y) <= ALIGNED_PX;
        if (aligned && timeStamp - shown_ms >= SOONEST_CLICK_MS) resolve(timeStamp);
      };
      const press = (event) => {
        this.#move(event.clientX, event.clientY);
        click(event);
      };
      const type = (event) => {
        const step_px = event.shiftKey ? LONG_STEP_PX : STEP_PX;
        const arrow = ARROWS[event.key];
        if (arrow) this.#move(this.#at.x + arrow[0] * step_px, this.#at.y + arrow[1] * step_px);
        else if (event.key === " ") click(event);
        else if (event.key === "Enter" && mayFinish) resolve(null);
        else return;
        event.preventDefault();
      };
      this.#stage.dialog.addEventListener("pointerdown", press, { signal });
      this.#stage.dialog.addEventListener("keydown", type, { signal });
    });
  }

  #move(x, y) {
    this.#at = { x: Math.min(Math.max(x, 0), innerWidth), y: Math.min(Math.max(y, 0), innerHeight) };
    this.#element.style.translate = `${this.#at.x}px ${this.#at.y}px`;
  }
}
