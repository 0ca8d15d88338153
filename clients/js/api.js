/** Calls to the service, and failures that say what to do. */

export class GazedError extends Error {
  name = "GazedError";

  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** A `catch` handler that turns one kind of failure into null, and throws the others on. */
export const nullOn = (code) => (error) => {
  if (error.code !== code) throw error;
  return null;
};

export function profilePath(name) {
  // URLs resolve "." and ".." as folders, however they are escaped.
  if (typeof name !== "string" || /^\.{0,2}$|\//.test(name)) {
    throw new GazedError("bad_input", 'Name the profile with some text that has no slashes, such as "ada".');
  }
  return `/v1/profiles/${encodeURIComponent(name)}`;
}

/** The window of a click's sample. It ends at the click, since the eye moves on straight after. */
export const beforeClick = (click_t) => ({ from_t: click_t - 0.3, to_t: click_t });

export class Api {
  #base;
  #token;

  constructor(url, token) {
    const address = String(url).replace(/^ws/, "http");
    if (!/^https?:\/\/[^/]/.test(address)) {
      throw new GazedError("bad_input", `"${url}" is not the service's address. Give one like http://127.0.0.1:8420.`);
    }
    const { origin, pathname, searchParams } = new URL(address);
    this.#base = origin + pathname.replace(/\/(v1\/gaze)?$/, "");
    this.#token = token ?? searchParams.get("token");
  }

  socket(path, query) {
    return new WebSocket(this.#url(path, query).replace(/^http/, "ws"));
  }

  /** Gives parsed JSON, a Blob for any other content, or null for none. A Blob body is sent as it is. */
  async request(method, path, body, { signal } = {}) {
    const json = body !== undefined && !(body instanceof Blob);
    const content = json ? { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } } : { body };
    const response = await fetch(this.#url(path), { method, signal, cache: "no-store", ...content }).catch(async () => {
      signal?.throwIfAborted();
      throw await this.#explainSilence();
    });
    if (response.status === 204) return null;
    const answer = await (response.headers.get("Content-Type")?.includes("json") ? response.json() : response.blob());
    if (response.ok) return answer;
    const { code = "failed", message = `${method} ${path} failed with status ${response.status}.` } =
      answer.error ?? {};
    throw new GazedError(code, message);
  }

  #url(path, query = {}) {
    const url = new URL(this.#base + path);
    for (const [name, value] of Object.entries({ ...query, token: this.#token })) {
      if (value != null) url.searchParams.set(name, value);
    }
    return url.href;
  }

  /** Browsers hide a refusal from the page that was refused. A request that asks to read nothing still gets through. */
  async #explainSilence() {
    try {
      await fetch(`${this.#base}/healthz`, { mode: "no-cors", cache: "no-store" });
    } catch {
      return new GazedError(
        "unreachable",
        `Nothing answers at ${this.#base}. Start the service with \`gazed serve\`, and if the browser asks, ` +
          "let this page reach the local network.",
      );
    }
    const allow = origin === "null" ? "Serve the page from localhost" : `Start it with \`--allow-origin ${origin}\``;
    return new GazedError(
      "forbidden",
      `gazed at ${this.#base} refuses this page${this.#token ? " and its token" : ""}. ` +
        `${allow}, or pass the service's token: connect(url, { token }).`,
    );
  }
}
