/** What a person is led through: calibrating, validating and correcting drift. */

import { adviceFor } from "./advice.js";
import { GazedError, nullOn } from "./api.js";
import { FEWEST_MARKERS, MOST_MARKERS, showCrosshairs } from "./crosshair.js";
import { html } from "./dom.js";
import { AFTER_GLIDE_S, layout, showHeadMovement, showMovingTarget, showTargets, shuffled } from "./procedures.js";
import { showResult, worstTargets } from "./result.js";
import { checkpoint, Run, storeScreen } from "./run.js";
import { withStage } from "./stage.js";

const READING_MS = 1500;
const ADVICE_EVERY_MS = 500;
const MOST_SHOWN_AGAIN = 5;
const CHECKS = [
  [0.2, 0.25],
  [0.8, 0.25],
  [0.2, 0.75],
  [0.8, 0.75],
  [0.5, 0.33],
];
const CHECK_SCATTER = 0.1;

export async function calibrate(client, options = {}) {
  const { profile, method, earlier = false, head = false, validate = true } = options;
  const procedure = chooseProcedure(options);
  const restore = await checkpoint(client, profile);
  const run = new Run(client, profile, { method, earlier });
  return withStage(client, options, async (stage) => {
    await introduce(stage, procedure);
    return undoneOnFailure(run, restore, async () => {
      await storeScreen(client, profile, options);
      let model = null;
      while (!model) {
        await run.start();
        await procedure.collect(stage, run);
        if (head) await showHeadMovement(stage, run);
        model = await fit(stage, run).catch((error) => offerRestart(stage, error));
      }
      if (procedure.repeatable) model = await repeatDoubtful(stage, model);
      return validate ? review(stage, model) : { model, validation: null };
    });
  });
}

export async function validate(client, options = {}) {
  const model = await activeModel(client);
  return withStage(client, options, (stage) => review(stage, model));
}

export async function correctDrift(client, options = {}) {
  await activeModel(client);
  return withStage(client, options, async (stage) => {
    await announce(stage, "Correcting drift", "Look at the dot until it goes.");
    const point = stage.at(0.5, 0.5);
    await stage.show(point);
    const model = await client.request("POST", "/v1/drift", { ...point, delay_s: AFTER_GLIDE_S });
    if (stage.signal.aborted) await client.request("PUT", "/v1/active-model", { id: model.parent });
    stage.signal.throwIfAborted();
    return model;
  });
}

function chooseProcedure({ procedure = "targets", targets, earlier }) {
  if (procedure === "targets") {
    const places = layout(targets ?? (earlier ? 3 : 9));
    if (places.length < 5 && !earlier) throw new GazedError("bad_input", "Fewer than 5 targets need `earlier: true`.");
    return {
      title: "Look at each dot",
      how: "Sit as you will be sitting. Look at the centre of the dot, and stay on it until it moves.",
      collect: (stage, run) =>
        showTargets(
          stage,
          run,
          places.map((place) => stage.at(...place)),
        ),
      repeatable: true,
    };
  }
  if (procedure === "moving") {
    const how = "Sit as you will be sitting. Follow the dot with your eyes for 20 seconds.";
    return { title: "Follow the dot", how, collect: showMovingTarget, repeatable: false };
  }
  if (procedure === "crosshair") {
    const count = targets ?? MOST_MARKERS;
    if (!Number.isInteger(count) || count < FEWEST_MARKERS || count > MOST_MARKERS) {
      throw new GazedError("bad_input", `Ask for ${FEWEST_MARKERS} to ${MOST_MARKERS} targets.`);
    }
    return {
      title: "Click each marker",
      how:
        "Line the white crosshair up with the green marker and click, or use the arrow keys (with Shift for long " +
        `steps) and Space. After ${FEWEST_MARKERS} markers, Enter finishes early.`,
      collect: (stage, run) => showCrosshairs(stage, run, count),
      repeatable: true,
    };
  }
  throw new GazedError("bad_input", 'The procedure is one of "targets", "moving" and "crosshair".');
}

/** Says what to do, with live advice, since a page from elsewhere cannot show the camera's picture. */
async function introduce(stage, { title, how }) {
  const advice = html("p", { className: "advice" });
  const advise = async () => {
    const { text, fine } = adviceFor(await stage.client.status().catch(() => null));
    if (advice.textContent !== text) advice.textContent = text;
    advice.classList.toggle("fine", fine);
  };
  const timer = setInterval(advise, ADVICE_EVERY_MS);
  advise();
  const choice = stage.ask(title, [how, advice], { start: "Start", cancel: "Cancel (Esc)" });
  if ((await choice.finally(() => clearInterval(timer))) === "cancel") stage.cancel();
  stage.signal.throwIfAborted();
}

async function fit(stage, run) {
  stage.say("Fitting…");
  const model = await run.fit();
  stage.signal.throwIfAborted();
  return model;
}

async function offerRestart(stage, error) {
  if (error.code !== "fit_failed") throw error;
  const choice = await stage.ask("That did not work", [error.message], { again: "Start again", close: "Close" });
  if (choice === "close") throw error;
  return null;
}

/** Shows once more the targets that the fit set aside as wrong. */
async function repeatDoubtful(stage, model) {
  const points = [...new Map(model.set_aside.map((sample) => [`${sample.x} ${sample.y}`, sample])).values()];
  if (!points.length) return model;
  await announce(stage, "Once more", "It seems that you looked away from a dot. Look at each one again.");
  return improve(stage, model, points.slice(0, MOST_SHOWN_AGAIN));
}

/** A model that has these targets too, or the same model if that fit fails. */
async function improve(stage, model, points) {
  const restore = await checkpoint(stage.client, model.profile);
  const run = await Run.extending(stage.client, model);
  const improved = undoneOnFailure(run, restore, async () => {
    await showTargets(stage, run, points, { replace: true });
    return fit(stage, run);
  });
  return (await improved.catch(nullOn("fit_failed"))) ?? model;
}

/** Validates on fresh targets and shows the result, until the person accepts it. */
async function review(stage, model) {
  for (;;) {
    const validation = await measure(stage);
    const worst = worstTargets(validation);
    if ((await showResult(stage, model, validation, worst)) === "done") {
      return { model: await stage.client.request("GET", `/v1/models/${model.id}`), validation };
    }
    model = await improve(stage, model, worst);
  }
}

async function measure(stage) {
  await announce(stage, "Checking the accuracy", `Look at ${CHECKS.length} more dots.`);
  const post = (path, body) => stage.client.request("POST", `/v1/validations${path}`, body, { signal: stage.signal });
  const scattered = (share) => share + CHECK_SCATTER * (Math.random() - 0.5);
  let validation = await post("", {});
  for (const [index, place] of shuffled(CHECKS).entries()) {
    const point = stage.at(...place.map(scattered));
    await stage.show(point);
    stage.progress(index / CHECKS.length);
    validation = await post(`/${validation.id}/targets`, { ...point, delay_s: AFTER_GLIDE_S });
  }
  return validation;
}

async function announce(stage, title, text) {
  stage.say(title, text);
  await stage.wait(READING_MS);
}

async function activeModel(client) {
  const model = await client.request("GET", "/v1/active-model").catch(nullOn("not_found"));
  if (!model) throw new GazedError("conflict", "No model is active. Calibrate first.");
  return model;
}

async function undoneOnFailure(run, restore, work) {
  try {
    return await work();
  } catch (error) {
    await run.cancel();
    await restore();
    throw error;
  }
}
