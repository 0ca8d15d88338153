/** What the WebGazer stand-in does once it has begun: it turns points into samples, and gaze into predictions. */

import { beforeClick, nullOn } from "./api.js";
import { connect } from "./gazed.js";
import { Run } from "./run.js";
import { storeScreen } from "./screen.js";
import { Feedback } from "./webgazer-feedback.js";

const LONGEST_LOOK_S = 3;
const LOOK_ENDS_MS = 250;

export async function startSession({ url, token, profile }, shown) {
  const client = await connect(url, { token });
  try {
    const status = await client.status();
    const waiting = status.source.kind === "push" && status.source.state !== "running";
    const camera = waiting ? await client.pushCamera() : null;
    // Experiments name no person. Without a name, a new profile keeps participants apart.
    const named = profile ?? status.profile;
    const run = new Run(client, named ?? `webgazer ${new Date().toISOString()}`);
    const model = !named || client.model?.profile === named ? client.model?.id : null;
    return new Session(client, run, model, camera, shown);
  } catch (error) {
    client.close();
    throw error;
  }
}

class Session {
  #client;
  #camera;
  #feedback;
  #run;
  #queue = Promise.resolve();
  #look = null;
  #lookTimer;
  #collecting = false;
  #fitted = false;
  #prediction = null;
  /** The model whose gaze is handed out: the one active at the start unless it is someone else's, and then each that is fitted here. */
  #model;
  #recordClick = (event) => event.detail > 0 && this.record(event);

  constructor(client, run, model, camera, shown) {
    this.#client = client;
    this.#camera = camera;
    this.#model = model;
    this.#run = run;
    this.#feedback = new Feedback(client, camera?.media, shown);
    client.on("gaze", (gaze) => {
      const point = gaze.model === this.#model ? client.toViewport(gaze) : null;
      this.#prediction = point && { ...point, t: client.pageTime(gaze.t) };
      this.#feedback.moveDot(point);
    });
  }

  get eyesSeen() {
    return this.#client.latest !== null && this.#client.latest.reason !== "no_face";
  }

  /** jsPsych polls and does not check for repeats, so each frame is given once. */
  takePrediction() {
    const prediction = this.#prediction;
    this.#prediction = null;
    return prediction;
  }

  /** A point comes once for a click, or on every animation frame while it is viewed. Either makes one look. */
  record(where) {
    const t = this.#client.serviceTime();
    const { x, y } = this.#client.toScreen(where);
    const look = this.#look;
    if (look && (look.x !== x || look.y !== y || t - look.from_t > LONGEST_LOOK_S)) this.#endLook();
    this.#look ??= { x, y, from_t: t };
    this.#look.to_t = t;
    clearTimeout(this.#lookTimer);
    this.#lookTimer = setTimeout(() => this.#endLook(), LOOK_ENDS_MS);
  }

  recordClicks(wanted) {
    // Captured, because jsPsych's own handler stops the listening on the last point's click.
    document[wanted ? "addEventListener" : "removeEventListener"]("click", this.#recordClick, true);
  }

  /** No call says that calibration is over, but jsPsych pauses after it. */
  fit() {
    this.#endLook();
    if (!this.#collecting) return;
    this.#collecting = false;
    this.#forgetModel();
    this.#inTurn(async () => {
      this.#model = (await this.#run.fit()).id;
      this.#fitted = true;
    });
  }

  clear() {
    this.#look = null;
    this.#collecting = false;
    this.#forgetModel();
    this.#inTurn(() => {
      this.#fitted = false;
      this.#forgetModel();
    });
  }

  redraw() {
    this.#feedback.redraw();
  }

  end() {
    this.recordClicks(false);
    this.#look = null;
    this.#feedback.remove();
    this.#camera?.stop();
    this.#client.close();
  }

  #endLook() {
    const look = this.#look;
    if (!look) return;
    this.#look = null;
    if (!this.#collecting) this.#inTurn(() => this.#startRun());
    this.#collecting = true;
    look.from_t = Math.min(look.from_t, beforeClick(look.to_t).from_t);
    this.#inTurn(() => this.#run.add(look).catch(nullOn("no_eyes")));
  }

  /** Like WebGazer, a second calibration adds to the first unless the data was cleared. */
  async #startRun() {
    this.#feedback.warn("");
    await storeScreen(this.#client, this.#run.profile);
    await this.#run.start({ extend: this.#fitted });
  }

  #forgetModel() {
    this.#model = this.#prediction = null;
  }

  /** jsPsych awaits none of these calls, so a failure is shown on the page. */
  #inTurn(task) {
    this.#queue = this.#queue.then(task).catch((error) => {
      console.error(error);
      this.#feedback.warn(`The eye tracker was not calibrated. ${error.message}`);
    });
  }
}
