/** One calibration run on the service, and the screen that it is for. */

import { nullOn, profilePath } from "./api.js";

export class Run {
  #client;
  #path;
  #fitting;

  /** `fitting` is the body of the request to fit: `method` and `earlier`. */
  constructor(client, profile, fitting = {}) {
    this.profile = profile;
    this.#client = client;
    this.#path = profilePath(profile);
    this.#fitting = fitting;
  }

  /** A started run that adds to a model's samples, and is fitted as that model was. */
  static async extending(client, { profile, method, fitted_on }) {
    const run = new Run(client, profile, { method, earlier: fitted_on.sittings > 1 });
    await run.start({ extend: true });
    return run;
  }

  start(options = {}) {
    return this.#post("calibrations", options);
  }

  add(sample, options) {
    return this.#post("samples", sample, options);
  }

  fit() {
    return this.#client.fit(this.profile, this.#fitting);
  }

  /** If `work` throws, the run is discarded, and the person's screen and active model are put back. */
  async undoneOnFailure(work) {
    const client = this.#client;
    const before = await client.request("GET", this.#path).catch(nullOn("not_found"));
    const { model } = await client.status();
    try {
      return await work();
    } catch (error) {
      await this.#post("calibrations/cancel");
      if (before?.screen) await client.request("PUT", this.#path, { screen: before.screen });
      if (model?.profile === this.profile) await client.request("PUT", "/v1/active-model", { id: model.id });
      throw error;
    }
  }

  #post(path, body, options) {
    return this.#client.request("POST", `${this.#path}/${path}`, body, options);
  }
}

/** Whether a stored screen is the monitor that shows the page, in the browser's pixels or the device's. */
export function isThisMonitor(stored) {
  const matches = (scale) =>
    Math.abs(stored.width_px - screen.width * scale) <= 2 && Math.abs(stored.height_px - screen.height * scale) <= 2;
  return Boolean(stored) && (matches(1) || matches(devicePixelRatio));
}

/** Gives the profile the monitor that shows the page. What is already known of that monitor is kept. */
export async function storeScreen(client, profile, { diagonal_mm, distance_mm } = {}) {
  const path = profilePath(profile);
  const { screen: stored } = await client.request("PUT", path, {});
  const monitor = isThisMonitor(stored) ? { ...stored } : { width_px: screen.width, height_px: screen.height };
  // A diagonal that was only rounded for display must not count as another screen.
  if (diagonal_mm && Math.abs(diagonal_mm - Math.hypot(monitor.width_mm ?? 0, monitor.height_mm ?? 0)) > 2) {
    const mm_per_px = diagonal_mm / Math.hypot(monitor.width_px, monitor.height_px);
    Object.assign(monitor, { width_mm: monitor.width_px * mm_per_px, height_mm: monitor.height_px * mm_per_px });
  }
  if (distance_mm && monitor.width_mm) monitor.distance_mm = distance_mm;
  await client.request("PUT", path, { screen: monitor });
}
