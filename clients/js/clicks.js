/** Learning while in use: people look where they click, so each click extends the active model's calibration. */

import { GazedError, nullOn } from "./api.js";
import { stageIsOpen } from "./dom.js";
import { Run } from "./run.js";

export class ClickLearner {
  clicks = 0;
  #client;
  #profile;
  #queue = Promise.resolve();
  #listening = new AbortController();

  constructor(client, { within = document, onclick, onerror = reportError } = {}) {
    if (!client.model) throw new GazedError("conflict", "No model is active. Calibrate before learning from clicks.");
    this.#client = client;
    this.#profile = client.model.profile;
    const listen = (event) => {
      if (event.button === 0 && !stageIsOpen())
        this.#inTurn(() => this.#add(event)).then(() => onclick?.(this.clicks), onerror);
    };
    within.addEventListener("pointerdown", listen, { capture: true, signal: this.#listening.signal });
  }

  fit() {
    return this.#inTurn(async () => {
      if (!this.clicks) throw new GazedError("conflict", "There are no new clicks to learn from. Click, then refit.");
      const model = await (await this.#extend()).fit();
      this.clicks = 0;
      return model;
    });
  }

  stop() {
    this.#listening.abort();
  }

  async #add(event) {
    if (this.#client.model?.profile !== this.#profile) return; // Their clicks are not this person's samples.
    await this.#extend();
    if (await this.#client.addSample(this.#profile, event).catch(nullOn("no_eyes"))) this.clicks++;
  }

  /** Asked for every time: a pause or another fit ends a run, and a fit on the clicks alone would be wrong. */
  async #extend() {
    const model = await this.#client.request("GET", "/v1/active-model");
    if (model.profile !== this.#profile) throw new GazedError("conflict", "Someone else's model is now active.");
    return Run.extending(this.#client, model);
  }

  #inTurn(task) {
    const done = this.#queue.then(task);
    this.#queue = done.catch(() => {});
    return done;
  }
}
