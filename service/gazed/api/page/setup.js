/** The form that names a person and their screen, and starts a calibration. */

import { html } from "/dom.js";
import { isThisMonitor, thisMonitor } from "/screen.js";
import { action, byId, notifyFailure, setText } from "./controls.js";

const MM_PER_INCH = 25.4;
const FIRST_PROFILE = "me";
const PROCEDURES = {
  5: { targets: 5 },
  9: { targets: 9 },
  16: { targets: 16 },
  moving: { procedure: "moving" },
  crosshair: { procedure: "crosshair" },
  returning: { targets: 3, earlier: true },
};

export function mountSetup(station) {
  const { client } = station;
  const form = byId("calibration");
  const fields = form.elements;
  const typed = new Set();
  let profiles = [];
  let simulated;

  /** Suggests a value, unless the person has typed their own. */
  function suggest(field, value) {
    if (!typed.has(field)) field.value = value;
  }

  async function loadProfiles() {
    profiles = await client.request("GET", "/v1/profiles");
    byId("profiles").replaceChildren(...profiles.map(({ name }) => html("option", { value: name })));
    showProfile();
  }

  function showProfile() {
    const profile = profiles.find(({ name }) => name === fields.profile.value.trim());
    const known = isThisMonitor(profile?.screen) ? profile.screen : {};
    suggest(
      fields.diagonal,
      known.width_mm ? (Math.hypot(known.width_mm, known.height_mm) / MM_PER_INCH).toFixed(1) : "",
    );
    suggest(fields.distance, known.distance_mm ? known.distance_mm / 10 : fields.distance.defaultValue);
    const returning = form.querySelector("[value=returning]");
    returning.disabled = !profile?.samples;
    if (returning.disabled && returning.checked) fields.procedure.value = "9";
    const unit = fields.diagonal.value && fields.distance.value ? "Errors come" : "Fill in both for errors";
    const { width_px, height_px } = thisMonitor();
    setText("screen-note", `This screen is ${width_px} × ${height_px}. ${unit} in degrees.`);
  }

  form.oninput = ({ target }) => {
    typed.add(target);
    showProfile();
  };

  form.onsubmit = action(async () => {
    await client.calibrate({
      profile: fields.profile.value.trim(),
      diagonal_mm: fields.diagonal.valueAsNumber * MM_PER_INCH || undefined,
      distance_mm: fields.distance.valueAsNumber * 10 || undefined,
      method: fields.method.value,
      head: fields.head.checked,
      ...PROCEDURES[fields.procedure.value],
    });
    location.hash = "#live";
  });

  station.on("show setup", () => loadProfiles().catch(notifyFailure));
  station.on("status", () => {
    if (!station.status) return;
    const { source, profile, model, temporary } = station.status;
    byId("temporary").hidden = !temporary;
    // A real person must not inherit the simulated eye's name and screen.
    if (simulated !== (source.kind === "demo")) {
      simulated = source.kind === "demo";
      suggest(fields.profile, model?.profile ?? (simulated ? "demo" : (profile ?? FIRST_PROFILE)));
    }
    showProfile(); // The window may have moved to another monitor.
  });
}
