/** Leads a person through a calibration. */

import { liveAdvice } from "./advice.js";
import { GazedError } from "./api.js";
import { FEWEST_MARKERS, MOST_MARKERS, showCrosshairs } from "./crosshair.js";
import { fit, improve, layout, showHeadMovement, showMovingTarget, showTargets } from "./procedures.js";
import { Run } from "./run.js";
import { storeScreen } from "./screen.js";
import { withStage } from "./stage.js";
import { review } from "./validation.js";

const MOST_SHOWN_AGAIN = 5;

export async function calibrate(client, options = {}) {
  const { profile, method, earlier = false } = options;
  const procedure = chooseProcedure(options);
  const run = new Run(client, profile, { method, earlier });
  return withStage(client, options, async (stage) => {
    await stage.ask(procedure.title, [procedure.how, liveAdvice(client)], { start: "Start", cancel: "Cancel" });
    return run.undoneOnFailure(async () => {
      await storeScreen(client, profile, options);
      let result = null;
      while (!result) result = await attempt(stage, run, procedure, options);
      return result;
    });
  });
}

/** Gives the model and its validation, or null when the person chooses to start again. */
async function attempt(stage, run, procedure, { head = false, validate = true }) {
  await run.start();
  await procedure.collect(stage, run);
  if (head) await showHeadMovement(stage, run);
  const fitted = await fit(stage, run).catch((error) => offerRestart(stage, error));
  if (!fitted) return null;
  const model = procedure.repeatable ? await repeatDoubtful(stage, fitted) : fitted;
  return validate ? review(stage, model, { mayRestart: true }) : { model, validation: null };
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
  await stage.announce("Once more", "It seems that you looked away from a dot. Look at each one again.");
  return improve(stage, model, points.slice(0, MOST_SHOWN_AGAIN));
}
