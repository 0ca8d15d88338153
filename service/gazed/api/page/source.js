/** Where the frames come from: this browser's camera, one of the service's, or the simulated eye. */

import { adviceFor } from "/advice.js";
import { action, byId, notifyFailure, setText } from "./controls.js";

export function mountSource(station) {
  const { client } = station;
  let camera = null;

  function setCamera(next) {
    camera?.stop();
    camera = next;
    const [start, stop] = [byId("start-camera"), byId("stop-camera")];
    const focused = [start, stop].includes(document.activeElement);
    start.hidden = Boolean(camera);
    stop.hidden = !camera;
    if (focused) (camera ? stop : start).focus();
  }

  async function startCamera() {
    const onend = (error) => {
      setCamera(null);
      notifyFailure(error);
    };
    setCamera(await client.pushCamera({ onend }));
    await station.refresh();
    location.hash = "#setup";
  }

  async function switchTo(source) {
    setCamera(null);
    await client.request("PUT", "/v1/source", source);
    await station.refresh();
  }

  async function useDemo() {
    await switchTo({ source: "demo" });
    const model = (await client.request("GET", "/v1/models")).find(({ simulated }) => simulated);
    if (model) await client.request("PUT", "/v1/active-model", { id: model.id });
  }

  byId("try-camera").onclick = byId("start-camera").onclick = action(startCamera);
  byId("stop-camera").onclick = () => setCamera(null);
  byId("use-demo").onclick = action(useDemo);
  byId("source-form").onsubmit = action(({ target: form }) =>
    switchTo({ source: form.camera.valueAsNumber, rig: form.rig.value }),
  );

  station.on("status", () => {
    const source = station.status?.source;
    const { text, fine } = adviceFor(station.status);
    setText("advice", camera && source?.state === "waiting" ? "Starting the camera…" : text);
    byId("advice").classList.toggle("fine", fine);
    byId("start-camera").classList.toggle("primary", source?.state !== "running");
    byId("demo-banner").hidden = source?.kind !== "demo";
  });
}
