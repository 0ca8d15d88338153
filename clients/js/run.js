/** One calibration run on the service. */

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
