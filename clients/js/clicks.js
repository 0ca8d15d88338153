/** Learning while in use: people look where they click, so each click extends the active model's calibration. */

import { GazedError, nullOn } from "./api.js";
import { Run } from "./run.js";

const REOPEN_AFTER_MS = 300_000; // Well before the service ends an idle run.

export class ClickLearner {
  clicks = 0;
  #client;
  #profile;
  #run = null;
  #clicked_ms = 0;
  #queue = Promise.resolve();
  #listening = new AbortController();

  constructor(client, { within = document, onclick, onerror = reportError } = {}) {
    if (!client.model) throw new GazedError("conflict", "No model is active. Calibrate before learning from clicks.");
    this.#client = client;
    this.#profile = client.model.profile;
    const listen = (event) => {
      if (event.button === 0) this.#inTurn(() => this.#add(event)).then(() => onclick?.(this.clicks), onerror);
    };
    within.addEventListener("pointerdown", listen, { capture: true, signal: this.#listening.signal });
  }

  fit() {
    return this.#inTurn(async () => {
      if (!this.#run) throw new GazedError("conflict", "There are no new clicks to learn from. Click, then refit.");
      const model = await this.#run.fit();
      this.#run = null;
      this.clicks = 0;
      return model;
    });
  }

  stop() {
    this.#listening.abort();
  }

  async #add(event) {
    if (this.#client.model?.profile !== this.#profile) return; // Someone else has sat down.
    if (!this.#run || event.timeStamp - this.#clicked_ms > REOPEN_AFTER_MS) {
      this.#run = await Run.extending(this.#client, await this.#client.request("GET", "/v1/active-model"));
    }
    this.#clicked_ms = event.timeStamp;
    if (await this.#client.addSample(this.#profile, event).catch(nullOn("no_eyes"))) this.clicks++;
  }

  #inTurn(task) {
    const done = this.#queue.then(task);
    this.#queue = done.catch(() => {});
    return done;
  }
}
