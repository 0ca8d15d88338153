/** Pushes the browser's camera to the service: unmirrored JPEG frames, each with its capture time. */

import { GazedError } from "./api.js";
import { readFrames, startWorker } from "./camera-frames.js";

const PICTURE = { width: { ideal: 1280 }, height: { ideal: 720 }, frameRate: { ideal: 30 }, facingMode: "user" };
const REPLACED = 4000;
const RETRY_MS = 1000;

const REFUSALS = {
  NotAllowedError: "The browser did not allow the camera. Allow it in the address bar, then try again.",
  NotFoundError: "The browser found no camera. Plug one in, then try again.",
  NotReadableError: "The camera is busy. Close the program that uses it, which may be `gazed serve`, then try again.",
};

export async function pushCamera(client, api, { video = {}, onend } = {}) {
  const media = await openCamera({ ...PICTURE, ...video });
  try {
    const { source } = await client.status();
    if (source.kind !== "push") await client.request("PUT", "/v1/source", { source: "push", rig: "webcam" });
    return new Camera(client, api, media, onend);
  } catch (error) {
    media.getVideoTracks()[0].stop();
    throw error;
  }
}

async function openCamera(video) {
  if (!navigator.mediaDevices) {
    throw new GazedError("camera", "Browsers give a camera only to pages on localhost or HTTPS. Open this page there.");
  }
  return navigator.mediaDevices.getUserMedia({ video }).catch((error) => {
    throw new GazedError("camera", REFUSALS[error.name] ?? `The camera did not start: ${error.message || error.name}`);
  });
}

class Camera {
  #client;
  #api;
  #onend;
  #socket;
  #encoder = startWorker("camera-encoder.js");
  #encoding = false;
  #stopped = false;
  #sent_t = -Infinity;

  constructor(client, api, media, onend) {
    this.media = media;
    this.#client = client;
    this.#api = api;
    this.#onend = onend;
    this.#encoder.onmessage = ({ data }) => this.#send(data);
    this.#encoder.onerror = () => this.#end("The page may not start a worker. Allow blob: in its worker-src policy.");
    this.#connect();
    media.getVideoTracks()[0].onended = () => this.#end("The camera was unplugged or switched off.");
    readFrames(media, (capture) => this.#encode(capture)).catch((error) => this.#end(error.message));
  }

  stop() {
    this.#stopped = true;
    this.media.getVideoTracks()[0].stop();
    this.#encoder.terminate();
    this.#socket.close();
  }

  #end(message) {
    if (this.#stopped) return;
    this.stop();
    this.#onend?.(new GazedError("camera", message));
  }

  #connect() {
    if (this.#stopped) return;
    this.#socket = this.#api.socket("/v1/frames");
    this.#socket.onclose = async ({ code }) => {
      if (this.#stopped) return;
      if (code === REPLACED) return this.#end("Another sender or source has taken over from this camera.");
      const status = await this.#client.status().catch(() => null);
      if (status && status.source.kind !== "push") return this.#end("The service has switched to another source.");
      setTimeout(() => this.#connect(), RETRY_MS);
    };
  }

  /** Drops the frame when the last is still on its way, so that delay never builds up. */
  #encode(capture) {
    const ready = this.#socket.readyState === WebSocket.OPEN && this.#socket.bufferedAmount === 0;
    if (this.#encoding || !ready || !this.#client.connected) return capture.frame.close();
    this.#encoding = true;
    this.#encoder.postMessage(capture, [capture.frame]);
  }

  #send({ jpeg, captured_ms }) {
    this.#encoding = false;
    const t = this.#client.serviceTime(captured_ms);
    if (!jpeg || t <= this.#sent_t || this.#socket.readyState !== WebSocket.OPEN) return;
    this.#sent_t = t;
    this.#socket.send(JSON.stringify({ t }));
    this.#socket.send(jpeg);
  }
}
