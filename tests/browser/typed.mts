// Compiled by test_client.py, and never run.
import { connect, GazedError } from "../../clients/js/gazed.js";

const gazed = await connect("http://127.0.0.1:8420", { topics: ["gaze", "events"], smooth: true });
gazed.on("gaze", (gaze) => {
  // @ts-expect-error Coordinates are null until the gaze is known to be valid.
  gaze.x.toFixed();
  if (gaze.valid) gazed.toViewport(gaze).x.toFixed(gaze.x);
});
// @ts-expect-error There is no such message.
gazed.on("glance", () => {});
addEventListener("click", (event) => gazed.addSample("ada", event));

try {
  const { model, validation } = await gazed.calibrate({ profile: "ada", procedure: "moving", head: true });
  console.log(model.error.mean_deg, validation?.accuracy_px, validation?.verdict.grade);
} catch (error) {
  if (error instanceof GazedError) console.log(error.code);
}
