/** Leads a person through a validation, or a correction of drift. */

import { GazedError, nullOn } from "./api.js";
import { AFTER_GLIDE_S, improve, shuffled } from "./procedures.js";
import { describe, worstTargets } from "./result.js";
import { withStage } from "./stage.js";

/** Between the places that calibrations use, and scattered, so that a second validation is as fresh as the first. */
const PLACES = [
  [0.2, 0.25],
  [0.8, 0.25],
  [0.2, 0.75],
  [0.8, 0.75],
  [0.5, 0.33],
];
const SCATTER = 0.1;

export async function validate(client, options = {}) {
  const model = await activeModel(client);
  return withStage(client, options, (stage) => review(stage, model));
}

export async function correctDrift(client, options = {}) {
  await activeModel(client);
  return withStage(client, options, async (stage) => {
    await stage.announce("Correcting drift", "Look at the dot until it goes.");
    const point = stage.at(0.5, 0.5);
    await stage.show(point);
    const model = await client.request("POST", "/v1/drift", { ...point, delay_s: AFTER_GLIDE_S });
    if (stage.signal.aborted) await client.request("PUT", "/v1/active-model", { id: model.parent });
    stage.signal.throwIfAborted();
    return model;
  });
}

/** Validates and shows the result, until the person accepts it. Gives null if they would rather start again. */
export async function review(stage, model, { mayRestart = false } = {}) {
  for (;;) {
    const validation = await measure(stage);
    const worst = worstTargets(validation);
    const remedies = { redo: `Redo the worst ${worst.length} targets`, ...(mayRestart && { again: "Start again" }) };
    const choices =
      validation.verdict.grade === "poor" ? { ...remedies, done: "Keep it anyway" } : { done: "Done", ...remedies };
    const choice = await stage.ask(...describe(model, validation, worst), choices).catch(nullOn("cancelled"));
    if (choice === "again") return null;
    if (choice !== "redo") return { model: await stage.client.request("GET", `/v1/models/${model.id}`), validation };
    model = await improve(stage, model, worst);
  }
}

async function measure(stage) {
  await stage.announce("Checking the accuracy", `Look at each of ${PLACES.length} new dots.`);
  const post = (path, body) => stage.client.request("POST", `/v1/validations${path}`, body, { signal: stage.signal });
  const scattered = (share) => share + SCATTER * (Math.random() - 0.5);
  let validation = await post("", {});
  for (const [index, place] of shuffled(PLACES).entries()) {
    const point = stage.at(...place.map(scattered));
    await stage.show(point);
    stage.progress(index / PLACES.length);
    validation = await post(`/${validation.id}/targets`, { ...point, delay_s: AFTER_GLIDE_S });
  }
  return validation;
}

async function activeModel(client) {
  const model = await client.request("GET", "/v1/active-model").catch(nullOn("not_found"));
  if (!model) throw new GazedError("conflict", "No model is active. Calibrate first.");
  return model;
}
