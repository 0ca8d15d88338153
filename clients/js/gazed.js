/** The gazed client for browsers. `gazed.d.ts` describes every call. */

import { Api, beforeClick, GazedError, profilePath } from "./api.js";
import { Stream } from "./stream.js";
import { toScreen, toViewport } from "./viewport.js";

export { GazedError };

export async function connect(url = new URL(import.meta.url).origin, { token, topics, rate, smooth } = {}) {
  const api = new Api(url, token);
  const stream = new Stream(api, { topics: topics?.join(","), rate, smooth: smooth ? "" : undefined });
  const client = new Client(api, stream);
  await stream.open();
  return client;
}

class Client {
  model = null;
  screen = null;
  latest = null;
  #api;
  #stream;

  constructor(api, stream) {
    this.#api = api;
    this.#stream = stream;
    const adopt = ({ model, screen }) => Object.assign(this, { model, screen });
    this.on("hello", adopt);
    this.on("model", adopt);
    this.on("gaze", (gaze) => (this.latest = gaze));
    this.on("status", () => (this.latest = null));
    this.on("disconnect", () => (this.latest = null));
  }

  on(type, handler) {
    const listener = (event) => handler(event.detail);
    this.#stream.addEventListener(type, listener);
    return () => this.#stream.removeEventListener(type, listener);
  }

  get connected() {
    return this.#stream.connected;
  }

  close() {
    this.#stream.close();
    this.latest = null;
  }

  serviceTime(page_ms = performance.now()) {
    return page_ms / 1000 + this.#stream.offset_s;
  }

  pageTime(t) {
    return (t - this.#stream.offset_s) * 1000;
  }

  toViewport(point) {
    return toViewport(point);
  }

  toScreen(where) {
    return toScreen(where);
  }

  elementAt(gaze = this.latest) {
    const point = toViewport(gaze);
    return point && document.elementFromPoint(point.x, point.y);
  }

  request(method, path, body, options) {
    return this.#api.request(method, path, body, options);
  }

  status() {
    return this.request("GET", "/v1/status");
  }

  addSample(profile, where) {
    const when = where instanceof Event ? beforeClick(this.serviceTime(where.timeStamp)) : {};
    return this.request("POST", `${profilePath(profile)}/samples`, { ...toScreen(where), ...when });
  }

  fit(profile, options = {}) {
    return this.request("POST", `${profilePath(profile)}/models`, options);
  }

  mark(text, page_ms) {
    return this.request("POST", "/v1/markers", { text, t: this.serviceTime(page_ms) });
  }

  startRecording({ profile, task, video }) {
    return this.request("POST", "/v1/recordings", { profile, task, video });
  }

  stopRecording({ id }) {
    return this.request("POST", `/v1/recordings/${id}/stop`);
  }

  async calibrate(options) {
    return (await import("./calibration.js")).calibrate(this, options);
  }

  async validate(options) {
    return (await import("./validation.js")).validate(this, options);
  }

  async correctDrift(options) {
    return (await import("./validation.js")).correctDrift(this, options);
  }

  async learnFromClicks(options) {
    return new (await import("./clicks.js")).ClickLearner(this, options);
  }

  async pushCamera(options) {
    return (await import("./camera.js")).pushCamera(this, this.#api, options);
  }
}
