/** The live view: the gaze, how far to trust it, why there is none, and ways to improve it. */

import { adviceFor } from "/advice.js";
import { nullOn } from "/api.js";
import { DemoEye } from "/demo-eye.js";
import { html, stageIsOpen } from "/dom.js";
import { figure, validatedError } from "/result.js";
import { action, byId, notify, notifyFailure, setText } from "./controls.js";
import { Trail } from "./trail.js";

const BLINK_S = 0.5; // A gap as short as a blink is not worth a headline.
const REASONS = {
  no_face: ["No eyes are seen", "Face the camera, with light from the front."],
  blink: ["The eyes are closed", "Gaze resumes when they open."],
  uncalibrated: ["Not calibrated yet", "It takes about half a minute.", "Set up and calibrate"],
  camera_changed: ["The camera has changed", "Its picture is not the one calibrated on.", "Calibrate again"],
  unfamiliar: [
    "These eyes look unfamiliar",
    "A hand or glare may hide them, or this is someone else.",
    "Calibrate again",
  ],
};

export function mountLive(station) {
  const { client } = station;
  const trail = new Trail(client, byId("trail"));
  let model = null;
  let lastValid = null;
  let delay_ms = null;

  client.on("gaze", (gaze) => {
    if (gaze.valid) lastValid = gaze;
    const age_ms = performance.now() - client.pageTime(gaze.t);
    delay_ms = 0.9 * (delay_ms ?? age_ms) + 0.1 * age_ms;
    if (!byId("live").hidden && !stageIsOpen()) trail.add(gaze);
  });

  station.on("status", () => {
    const gaze = station.status?.source.state === "running" ? client.latest : null;
    const recent = gaze && lastValid && gaze.t - lastValid.t < BLINK_S ? lastValid : null;
    if (!gaze) trail.add(null);
    showReason(recent ? [] : explain(gaze, station.status));
    setText("live-radius", recent?.radius90_px ? `${recent.radius90_px.toFixed(0)} px` : "–");
    setText("live-head", recent ? (recent.head_moved ? "Moved" : "In place") : "–");
    setText("live-rate", gaze ? `${station.status.fps.toFixed(0)} Hz` : "–");
    setText("live-latency", gaze ? `${Math.max(delay_ms, 0).toFixed(0)} ms` : "–");
    setText("live-caution", caution(recent, model));
    byId("live-caution").hidden = !byId("live-caution").textContent;
  });

  async function loadModel() {
    model = client.model && (await client.request("GET", "/v1/active-model").catch(nullOn("not_found")));
    showModel(model);
  }
  const reload = () => loadModel().catch(notifyFailure);
  client.on("model", reload);
  client.on("hello", reload);
  station.on("show live", reload);

  const demoEye = new DemoEye(client);
  const steer = (point) => station.status?.source.kind === "demo" && demoEye.lookAt(point);
  byId("field").onpointermove = (event) => steer(client.toScreen(event));
  byId("field").onpointerleave = () => steer(null);

  byId("validate").onclick = action(() => client.validate().finally(reload));
  byId("drift").onclick = action(async () => {
    await client.correctDrift();
    notify("Drift corrected.");
  });
  byId("undo-drift").onclick = action(async () => {
    await client.request("PUT", "/v1/active-model", { id: model.parent });
    byId("drift").focus();
  });
  byId("full-screen").onclick = action(async () =>
    document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen(),
  );
  document.addEventListener("fullscreenchange", () =>
    setText("full-screen", document.fullscreenElement ? "Leave full screen" : "Full screen"),
  );
}

function explain(gaze, status) {
  if (!gaze)
    return status ? ["No picture", adviceFor(status).text, "Set up the camera"] : ["No connection", "Reconnecting…"];
  return gaze.valid ? [] : (REASONS[gaze.reason] ?? ["No gaze", gaze.reason]);
}

function showReason([title = "", text = "", remedy = ""]) {
  if (byId("reason").textContent === title + text + remedy) return;
  const link = html("button", { className: "primary", onclick: () => (location.hash = "#setup") }, remedy);
  const parts = [html("h1", {}, title), html("p", { className: "quiet" }, text), link];
  byId("reason").replaceChildren(...parts.filter((part) => part.textContent));
}

function showModel(model) {
  const validated = validatedError(model);
  setText("live-model", model ? `${model.profile} · no. ${model.id}` : "None");
  setText("live-error-name", validated ? "Validated error" : "Calibration error");
  setText("live-error", validated ?? (model ? figure(model.error, "mean") : "–"));
  byId("live-actions").disabled = !model;
  byId("undo-drift").hidden = !model?.parent;
}

function caution(gaze, model) {
  const shape = model?.screen && model.screen.width_px / model.screen.height_px;
  if (shape && !model.simulated && Math.abs(shape - screen.width / screen.height) > 0.01) {
    return "This model is for a screen of another shape. Calibrate on this one.";
  }
  return gaze?.head_moved ? "Your head has left the calibrated range. Move back, or calibrate with head movement." : "";
}
