/** Steers the demo's simulated eye, one request at a time so that they arrive in order. */

export class DemoEye {
  #client;
  #wanted = null;
  #sending = null;

  constructor(client) {
    this.#client = client;
  }

  /** `point` is in fractions of the screen. Null lets the eye roam. */
  lookAt(point) {
    this.#wanted = point;
    return (this.#sending ??= this.#send());
  }

  async #send() {
    let sent;
    do {
      sent = this.#wanted;
      // This fails only when the source is no longer the demo, and then there is no eye to steer.
      await this.#client.request(sent ? "PUT" : "DELETE", "/v1/demo/target", sent ?? undefined).catch(() => {});
    } while (sent !== this.#wanted);
    this.#sending = null;
  }
}
