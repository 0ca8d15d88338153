/** Shows errors to a person: figures with their units, a map of the screen, and a validation's verdict. */

import { html, svg } from "./dom.js";

const MAP_WIDTH = 760;
const MOST_REDONE = 2;
const TITLES = { good: "Good accuracy", fair: "Fair accuracy", poor: "Poor accuracy" };
const COLOURS = { screen: "#161c24", edge: "#36414f", target: "#a9b5c3", gaze: "#5fe0b7", flagged: "#ffc566" };
const HALO = { stroke: COLOURS.screen, "stroke-width": 5, "paint-order": "stroke" };

/** The figure `name` of an answer, in the best unit that it has: degrees, pixels or the screen's diagonal. */
export function figure(answer, name) {
  const [deg, px, share] = [answer[`${name}_deg`], answer[`${name}_px`], answer[name]];
  if (deg != null) return `${deg.toFixed(deg < 1 ? 2 : 1)}°`;
  if (px != null) return `${px.toFixed(px < 9.95 ? 1 : 0)} px`;
  return share == null ? "–" : `${(100 * share).toFixed(1)} %`;
}

/** A model's newest validation that has a result, if any. */
export function latestValidation(model) {
  return model?.validations.filter(({ verdict }) => verdict).sort((a, b) => b.t - a.t)[0];
}

/** A model's validated accuracy and grade, or null. One that was left early says how little it rests on. */
export function validatedError(model) {
  const validation = latestValidation(model);
  if (!validation) return null;
  const { length } = validation.targets;
  return `${figure(validation, "accuracy")} · ${length < 4 ? `${length} target${length > 1 ? "s" : ""} only` : validation.verdict.grade}`;
}

/** Those with no gaze at all come first. */
export function worstTargets({ targets }) {
  const error = (target) => target.accuracy ?? Number.MAX_VALUE;
  return [...targets].sort((a, b) => error(b) - error(a)).slice(0, MOST_REDONE);
}

/** A title for a validation, and what goes under it. */
export function describe(model, validation, worst) {
  const { verdict, data_loss_percent } = validation;
  const entry = (name, value, note) =>
    html("div", {}, html("dt", {}, name), html("dd", {}, value, html("small", {}, note)));
  const figures = html(
    "dl",
    {},
    entry("Accuracy", figure(validation, "accuracy"), "mean distance from the dot"),
    entry("Precision", figure(validation, "rms_s2s"), `RMS between samples; SD ${figure(validation, "std")}`),
    entry("Data loss", `${data_loss_percent.toFixed(0)} %`, "frames with no gaze"),
  );
  const source = model.simulated ? " These figures are of the simulated eye." : "";
  const legend = html(
    "p",
    { className: "legend" },
    `Rings are the targets, and dots the gaze. The worst are amber.${source}`,
  );
  return [TITLES[verdict.grade], [verdict.text, validationMap(validation, model.screen, worst), legend, figures]];
}

export function validationMap({ targets }, shape, flagged = []) {
  const marks = targets.map((target) => ({
    target,
    gaze: [target.gaze_x, target.gaze_y],
    label: target.gaze_x === null ? "no gaze" : figure(target, "accuracy"),
    flagged: flagged.includes(target),
  }));
  return errorMap(marks, shape);
}

/** A model's errors on the targets that were left out of its fit. */
export function calibrationMap({ error: { targets }, screen: shape }) {
  const marks = targets.map((target) => ({
    target,
    gaze: [target.estimate_x, target.estimate_y],
    label: targets.length <= 16 && figure(target, "error"),
    flagged: target.set_aside,
  }));
  return errorMap(marks, shape);
}

function errorMap(marks, shape) {
  const height = MAP_WIDTH * (shape ? shape.height_px / shape.width_px : 9 / 16);
  const drawn = marks.map(({ target, gaze, label, flagged }) => {
    const [x, y, gaze_x, gaze_y] = [target.x * MAP_WIDTH, target.y * height, gaze[0] * MAP_WIDTH, gaze[1] * height];
    const colour = flagged ? COLOURS.flagged : COLOURS.gaze;
    const seen = gaze[0] !== null;
    const leftwards = target.x > 0.85 || (target.x > 0.15 && gaze_x > x);
    const text = {
      x: x + (leftwards ? -18 : 18),
      y: y + 5,
      fill: colour,
      "text-anchor": leftwards ? "end" : "start",
      "font-size": 15,
      ...HALO,
    };
    return svg(
      "g",
      {},
      svg("circle", { cx: x, cy: y, r: 9, fill: "none", stroke: COLOURS.target, "stroke-width": 1.5 }),
      seen && svg("line", { x1: x, y1: y, x2: gaze_x, y2: gaze_y, stroke: colour, "stroke-width": 1.5 }),
      seen && svg("circle", { cx: gaze_x, cy: gaze_y, r: 4, fill: colour }),
      label && svg("text", text, label),
    );
  });
  const frame = { x: 1, y: 1, width: MAP_WIDTH - 2, height: height - 2, rx: 12 };
  return svg(
    "svg",
    {
      class: "error-map",
      viewBox: `0 0 ${MAP_WIDTH} ${height}`,
      role: "img",
      "aria-label": "The error at each target",
    },
    svg("rect", { ...frame, fill: COLOURS.screen, stroke: COLOURS.edge }),
    ...drawn,
  );
}
