/** Each person's models: their errors, and switching, downloading, uploading and deleting them. */

import { profilePath } from "/api.js";
import { html } from "/dom.js";
import { calibrationMap, figure, latestValidation, validatedError, validationMap } from "/result.js";
import { action, button, byId, notify, notifyFailure } from "./controls.js";
import { confirmDeletion, dateOf, redrawList, row, save, table } from "./lists.js";

const HEADINGS = ["No.", "Made", "Method", "Targets", "Calibration error", "Validated error", ""];

export function mountModels(station) {
  const { client } = station;

  async function load() {
    const [profiles, models] = await Promise.all(
      ["profiles", "models"].map((list) => client.request("GET", `/v1/${list}`)),
    );
    const cards = profiles.map(({ name }) =>
      profileCard(
        name,
        models.filter(({ profile }) => profile === name),
      ),
    );
    const empty = html("p", { className: "card empty" }, "No models yet. Calibrate, or upload a model file.");
    redrawList(byId("model-list"), cards.length ? cards : [empty]);
  }

  function profileCard(name, models) {
    const question = `Erase “${name}”, with all of their samples, models and recordings? This cannot be undone.`;
    const erase = button("Erase profile", () => remove(profilePath(name), question), { className: "danger" });
    const list = models.length
      ? table(HEADINGS, models.flatMap(modelRows))
      : html("p", { className: "quiet" }, "No models.");
    return html(
      "div",
      { className: "card" },
      html("div", { className: "row spread" }, html("h2", {}, name), erase),
      list,
    );
  }

  function modelRows(model) {
    const path = `/v1/models/${model.id}`;
    const validation = latestValidation(model);
    const maps = html("tr", { hidden: true }, html("td", { colSpan: HEADINGS.length }));
    const toggleMaps = async ({ currentTarget: toggle }) => {
      maps.hidden = !maps.hidden;
      toggle.ariaExpanded = String(!maps.hidden);
      maps.firstChild.replaceChildren(errorMaps(model, validation));
    };
    const activate = () => client.request("PUT", "/v1/active-model", { id: model.id });
    const download = async () =>
      save(await client.request("GET", `${path}/file`), `${model.profile}-${model.id}.gazed`);
    const cells = [
      html("span", {}, String(model.id), model.active && html("span", { className: "pill fine" }, "Active")),
      dateOf(model.created_t),
      [model.method, model.parent && "drift corrected", model.simulated && "simulated"].filter(Boolean).join(", "),
      String(model.fitted_on.targets),
      figure(model.error, "mean"),
      validatedError(model) ?? "–",
    ];
    const buttons = [
      !model.active && button("Use", activate),
      button("Map", toggleMaps, { ariaExpanded: "false" }),
      button("Download", download),
      button("Delete", () => remove(path, `Delete model ${model.id} of “${model.profile}”?`), { className: "danger" }),
    ];
    return [row(cells, buttons), maps];
  }

  async function remove(path, question) {
    if (!(await confirmDeletion(question))) return;
    await client.request("DELETE", path);
    await load();
  }

  byId("upload").onclick = () => byId("model-file").click();
  byId("model-file").onchange = action(async ({ target: input }) => {
    const [file] = input.files;
    input.value = "";
    if (!file) return;
    const model = await client.request("POST", "/v1/models", file);
    notify(`Uploaded as model ${model.id} of “${model.profile}”.`);
    await load();
  });

  const reload = () => byId("models").hidden || load().catch(notifyFailure);
  station.on("show models", reload);
  client.on("model", reload);
}

function errorMaps(model, validation) {
  const captioned = (map, caption) => html("figure", {}, map, html("figcaption", {}, caption));
  return html(
    "div",
    { className: "pair" },
    captioned(calibrationMap(model), "Calibration: each target (ring), as estimated (dot) by a fit that never saw it."),
    validation && captioned(validationMap(validation, model.screen), `Validation: ${validation.verdict.text}`),
  );
}
