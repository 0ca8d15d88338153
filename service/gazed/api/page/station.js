/** What the views share: the client, the service's latest status, and word of changes. */

const POLL_MS = 400;

/** Announces `status` after each poll, and `show NAME` when a view is opened. */
export class Station {
  /** The answer of `GET /v1/status`; null while the service does not answer. */
  status = null;
  #events = new EventTarget();
  #timer;

  constructor(client) {
    this.client = client;
    client.on("model", () => this.refresh());
    document.addEventListener("visibilitychange", () => this.refresh());
    this.refresh();
  }

  on(type, handler) {
    this.#events.addEventListener(type, handler);
  }

  announce(type) {
    this.#events.dispatchEvent(new Event(type));
  }

  async refresh() {
    this.status = await this.client.status().catch(() => null);
    this.announce("status");
    clearTimeout(this.#timer);
    if (!document.hidden) this.#timer = setTimeout(() => this.refresh(), POLL_MS);
  }
}
