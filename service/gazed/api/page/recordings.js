/** Recordings: starting and stopping, markers, the list, and exports. */

import { html } from "/dom.js";
import { action, button, byId, notify, notifyFailure, setText } from "./controls.js";
import { confirmDeletion, dateOf, redrawList, row, save, table } from "./lists.js";
import { showReport } from "./report.js";

const HEADINGS = ["No.", "Profile", "Task", "Started", "Length", "Valid gaze", "Markers", ""];

export function mountRecordings(station) {
  const { client } = station;
  const recorder = byId("recorder");
  let running;
  let listed;

  async function load() {
    const recordings = await client.request("GET", "/v1/recordings");
    running = recordings.find((recording) => recording.running);
    recorder.hidden = Boolean(running);
    byId("running").hidden = !running;
    if (running) setText("running-text", progress(running));

    const finished = recordings.filter((recording) => !recording.running);
    if (listed === (listed = JSON.stringify(finished))) return;
    byId("export-bids").disabled = !finished.length;
    const empty = html("p", { className: "empty" }, "No recordings yet.");
    redrawList(byId("recording-list"), [finished.length ? table(HEADINGS, finished.flatMap(rows)) : empty]);
  }

  function rows(recording) {
    const { id, profile, task, samples, ended, problems } = recording;
    const path = `/v1/recordings/${id}`;
    const download = (label, file) =>
      button(label, async () => save(await client.request("GET", `${path}/${file}`), `recording-${id}-${file}`));
    const remove = async () => {
      if (!(await confirmDeletion(`Delete recording ${id}, of “${profile}”? This cannot be undone.`))) return;
      await client.request("DELETE", path);
      await load();
    };
    const valid = samples ? `${Math.round((100 * recording.valid_samples) / samples)} %` : "–";
    const cells = [
      String(id),
      profile,
      task,
      dateOf(recording.started_t),
      length(recording),
      valid,
      String(recording.markers),
    ];
    const buttons = [
      button("Report", () => showReport(client, recording)),
      download("Gaze CSV", "gaze.csv"),
      download("Events", "events.csv"),
      download("Markers", "markers.csv"),
      recording.video && download("Video", "video.mkv"),
      button("Delete", remove, { className: "danger" }),
    ];
    const notes = [ended.reason !== "stopped" && ended.message, ...problems].filter(Boolean).join(" ");
    const note = html("td", { className: "caution small", colSpan: HEADINGS.length }, notes);
    return notes ? [row(cells, buttons), html("tr", { className: "note" }, note)] : [row(cells, buttons)];
  }

  recorder.onsubmit = action(async () => {
    const { profile, task, video } = recorder.elements;
    await client.startRecording({ profile: profile.value.trim(), task: task.value.trim(), video: video.checked });
    await load();
    byId("running").elements.text.focus();
  });
  byId("running").onsubmit = action(async ({ target: form, timeStamp }) => {
    await client.mark(form.elements.text.value, timeStamp);
    form.reset();
  });
  byId("stop-recording").onclick = action(async () => {
    await client.stopRecording(running);
    await load();
    recorder.elements.task.focus();
  });
  mountBids(client);

  const suggestProfile = () => (recorder.elements.profile.defaultValue = client.model?.profile ?? "");
  client.on("model", suggestProfile);
  station.on("show recordings", () => {
    suggestProfile();
    load().catch(notifyFailure);
  });
  // Other programs start and stop recordings too. The page already says so when the service does not answer.
  station.on("status", () => byId("recordings").hidden || load().catch(() => {}));
}

/** BIDS needs the screen's geometry, so the export asks for it where a recording has none. */
function mountBids(client) {
  const form = byId("geometry");
  const download = async (geometry) => {
    save(await client.request("GET", `/v1/bids.zip?${new URLSearchParams(geometry)}`), "bids.zip");
    form.hidden = true;
    notify("Exported as bids.zip.");
  };
  const askForGeometry = (error) => {
    if (error.code !== "conflict") throw error;
    form.hidden = false;
    form.elements.width_mm.focus();
  };
  byId("export-bids").onclick = action(() => download([]).catch(askForGeometry));
  form.onsubmit = action(() => download([...new FormData(form)].filter(([, value]) => value)));
}

function progress(recording) {
  const { profile, task, samples, markers, problems } = recording;
  return [
    `Recording “${profile}”, ${task}: ${length(recording)}`,
    `samples: ${samples}`,
    `markers: ${markers}`,
    ...problems,
  ].join(" · ");
}

function length({ duration_s }) {
  const seconds = Math.round(duration_s);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
