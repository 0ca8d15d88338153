/** The gaze socket: it reconnects by itself, and keeps the offset between the page's clock and the service's. */

import { GazedError } from "./api.js";

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 3000;
const SYNC_EVERY_MS = 10_000;
const TIME_QUESTIONS = 5;

/** Dispatches each message as an event of its type, and `disconnect`. */
export class Stream extends EventTarget {
  connected = false;
  /** The service's time less `performance.now()`, in seconds. */
  offset_s = 0;
  #api;
  #query;
  #socket;
  #timer;
  #closed = false;

  constructor(api, query) {
    super();
    this.#api = api;
    this.#query = query;
  }

  async open() {
    const refusal = await this.#connect();
    if (!refusal) return;
    // A socket that fails gives no reason, but a plain request does.
    await this.#api.request("GET", "/v1/status");
    throw refusal;
  }

  close() {
    this.#closed = true;
    this.#hangUp();
  }

  /** Resolves with null once the clock is known, or with an error if the socket closes first. */
  #connect() {
    return new Promise((resolve) => {
      const socket = (this.#socket = this.#api.socket("/v1/gaze", this.#query));
      const held = [];
      let refusal = { code: "failed", message: "gazed refused the stream. Check the topics, the rate and its log." };
      socket.onmessage = async ({ data }) => {
        const message = JSON.parse(data);
        if (this.connected) return this.#emit(message.type, message);
        if (message.type === "error") refusal = message.error;
        held.push(message);
        if (message.type !== "hello") return;
        await this.#synchronise();
        this.connected = true;
        for (const early of held) this.#emit(early.type, early);
        resolve(null);
      };
      socket.onclose = () => {
        if (this.connected) this.#lose();
        else this.#hangUp();
        resolve(new GazedError(refusal.code, refusal.message));
      };
      this.#after(SYNC_EVERY_MS, socket.onclose);
    });
  }

  /** Asks the time a few times and keeps the quickest answer. No answer means a dead link. */
  async #synchronise() {
    this.#after(SYNC_EVERY_MS, this.#socket.onclose);
    const answers = [];
    for (let id = 0; id < TIME_QUESTIONS; id++) answers.push(await this.#askTime(id));
    this.offset_s = answers.reduce((best, answer) => (answer.trip_ms < best.trip_ms ? answer : best)).offset_s;
    this.#after(SYNC_EVERY_MS, () => this.#synchronise());
  }

  #askTime(id) {
    return new Promise((resolve) => {
      const socket = this.#socket;
      const sent_ms = performance.now();
      const listen = ({ data }) => {
        const received_ms = performance.now();
        const { type, t } = JSON.parse(data);
        if (type !== "time") return;
        socket.removeEventListener("message", listen);
        resolve({ trip_ms: received_ms - sent_ms, offset_s: t - (sent_ms + received_ms) / 2000 });
      };
      socket.addEventListener("message", listen);
      socket.send(JSON.stringify({ type: "time", id }));
    });
  }

  #lose() {
    this.#hangUp();
    this.#retry(FIRST_RETRY_MS);
    this.#emit("disconnect", { type: "disconnect" });
  }

  #retry(wait_ms) {
    this.#after(wait_ms, async () => {
      const refusal = await this.#connect();
      if (refusal && !this.#closed) this.#retry(Math.min(2 * wait_ms, LAST_RETRY_MS));
    });
  }

  #hangUp() {
    clearTimeout(this.#timer);
    this.connected = false;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
  }

  #after(wait_ms, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, wait_ms);
  }

  #emit(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
