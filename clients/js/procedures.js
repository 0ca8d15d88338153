/** Ways to collect a run's samples on a stage: still targets, a moving target, and a moving head. */

import { liveAdvice } from "./advice.js";
import { GazedError, nullOn } from "./api.js";
import { Run } from "./run.js";

/** The eye sets off while the target glides, so less than the service's usual reaction time is left. */
export const AFTER_GLIDE_S = 0.6;

const MARGIN = 0.07;
const SETTLE_MS = 900;
const PURSUIT_MS = 20_000;
const PIECE_MS = 2500;
const HEAD_MS = 6000;

/** Where still targets go, as fractions of the stage: the centre and corners, or a square grid. */
export function layout(count) {
  const [low, high] = [MARGIN, 1 - MARGIN];
  if ([1, 2, 3, 4, 5].includes(count)) {
    return [
      [0.5, 0.5],
      [low, low],
      [high, high],
      [high, low],
      [low, high],
    ].slice(0, count);
  }
  if (count !== 9 && count !== 16) throw new GazedError("bad_input", "Ask for 1 to 5, 9 or 16 targets.");
  const side = Math.sqrt(count);
  const steps = Array.from({ length: side }, (_, step) => low + ((high - low) * step) / (side - 1));
  return shuffled(steps.flatMap((u) => steps.map((v) => [u, v])));
}

/** A person who can predict the next target leaves the present one early. */
export function shuffled(items) {
  const keyed = items.map((item) => ({ item, key: Math.random() }));
  return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
}

export async function showTargets(stage, run, points, { replace = false } = {}) {
  for (const [index, { x, y }] of points.entries()) {
    await untilSeen(stage, async () => {
      await stage.show({ x, y });
      stage.progress(index / points.length);
      await run.add({ x, y, delay_s: AFTER_GLIDE_S, replace }, { signal: stage.signal });
    });
  }
}

/** A Lissajous figure, three times across and twice down, which passes near every corner. */
export function showMovingTarget(stage, run) {
  const wave = (turns) => 0.5 + (0.5 - MARGIN) * Math.sin(2 * Math.PI * turns);
  return untilSeen(stage, async () => {
    await stage.show(stage.at(0.5, 0.5));
    await stage.wait(SETTLE_MS);
    const pieces = [];
    let path = [];
    await eachFrame(stage, PURSUIT_MS, (share, frame_ms) => {
      const turns = (1.04 * share ** 2) / (share + 0.04); // A gentle start, so that the eye is not left behind.
      const point = stage.at(wave(3 * turns), wave(2 * turns));
      stage.place(point);
      path.push({ ...point, t: stage.client.serviceTime(frame_ms) });
      if (path.length < 2 || (share < 1 && (path.at(-1).t - path[0].t) * 1000 < PIECE_MS)) return;
      pieces.push(run.add({ path }, { signal: stage.signal }).catch((error) => error));
      path = [];
    });
    const failures = (await Promise.all(pieces)).filter((answer) => answer instanceof Error);
    failures.forEach(nullOn("no_eyes"));
    if (failures.length > pieces.length / 2) throw failures[0];
  });
}

export async function showHeadMovement(stage, run) {
  const how = "Keep your eyes on the dot. Slowly turn your head left and right, then nod, as far as you would at work.";
  await stage.ask("Now move your head", [how], { start: "Start" });
  await untilSeen(stage, async () => {
    const point = stage.at(0.5, 0.5);
    await stage.show(point);
    await stage.wait(SETTLE_MS);
    const from_t = stage.client.serviceTime();
    await eachFrame(stage, HEAD_MS);
    await run.add({ ...point, from_t, to_t: stage.client.serviceTime() }, { signal: stage.signal });
  });
}

export async function fit(stage, run) {
  stage.say("Fitting…");
  const model = await run.fit();
  stage.signal.throwIfAborted();
  return model;
}

/** Shows some targets to add to a model's. Gives the new model, or the same one if that fit fails. */
export async function improve(stage, model, points) {
  const run = await Run.extending(stage.client, model);
  const improved = run.undoneOnFailure(async () => {
    await showTargets(stage, run, points, { replace: true });
    return fit(stage, run);
  });
  return (await improved.catch(nullOn("fit_failed"))) ?? model;
}

/** Repeats a target that had no usable frames: once unasked, and then for as long as the person wishes. */
async function untilSeen(stage, attempt) {
  const why = "They were hidden, closed or moving while the dot was shown.";
  const choices = { retry: "Try again", skip: "Skip this target", cancel: "Cancel" };
  for (let tries = 1; ; tries++) {
    try {
      await attempt();
      return stage.hint();
    } catch (error) {
      if (error.code !== "no_eyes") throw error;
      if (tries === 1) stage.hint("Your eyes were not seen. Once more: look at the dot.");
      else if ((await stage.ask("Your eyes were not seen", [why, liveAdvice(stage.client)], choices)) === "skip")
        return;
    }
  }
}

/** Calls `draw` with the share of the time that has passed, and the frame's time, on each animation frame. */
async function eachFrame(stage, duration_ms, draw) {
  const start_ms = await stage.until((resolve) => requestAnimationFrame(resolve));
  for (let share = 0; share < 1;) {
    const frame_ms = await stage.until((resolve) => requestAnimationFrame(resolve));
    share = Math.min((frame_ms - start_ms) / duration_ms, 1);
    stage.progress(share);
    draw?.(share, frame_ms);
  }
}
