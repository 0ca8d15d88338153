/** Reads a camera's frames with their capture times, in a background tab too. */

const CLOCK_DRIFT_MS = 0.005; // Allowed in each frame between the camera's clock and the page's.

/** Calls `take` with `{ frame, captured_ms, mayRepeat }` until the camera stops. `take` must close the frame. */
export function readFrames(media, take) {
  return "MediaStreamTrackProcessor" in window ? readTrack(media, take) : readVideoElement(media, take);
}

/** A worker's script must have the page's origin, so a page from elsewhere wraps it in a script of its own. */
export function startWorker(name) {
  const script = new URL(name, import.meta.url);
  if (script.origin === origin) return new Worker(script);
  const wrapper = new Blob([`importScripts(${JSON.stringify(script)})`], { type: "text/javascript" });
  return new Worker(URL.createObjectURL(wrapper));
}

async function readTrack(media, take) {
  const { readable } = new MediaStreamTrackProcessor({ track: media.getVideoTracks()[0], maxBufferSize: 1 });
  const reader = readable.getReader();
  // Frames are stamped on the camera's clock. The one that arrives soonest ties that to the page's.
  let offset_ms = Infinity;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    const stamp_ms = next.value.timestamp / 1000;
    offset_ms = Math.min(offset_ms + CLOCK_DRIFT_MS, performance.now() - stamp_ms);
    take({ frame: next.value, captured_ms: stamp_ms + offset_ms });
  }
}

/** For browsers with no other way. A hidden tab is not told of new frames, so there they are taken on a beat. */
async function readVideoElement(media, take) {
  const video = Object.assign(document.createElement("video"), { srcObject: media, muted: true, playsInline: true });
  await video.play();
  const metronome = startWorker("camera-metronome.js");
  metronome.postMessage(1000 / (media.getVideoTracks()[0].getSettings().frameRate || 30));
  try {
    for (;;) {
      const timing = await new Promise((resolve) => {
        const request = video.requestVideoFrameCallback((_, { captureTime, presentationTime }) =>
          resolve({ captured_ms: captureTime ?? presentationTime }),
        );
        metronome.onmessage = () => {
          if (media.active && !document.hidden) return;
          video.cancelVideoFrameCallback(request);
          resolve({ captured_ms: performance.now(), mayRepeat: true });
        };
      });
      if (!media.active) return;
      take({ frame: await createImageBitmap(video), ...timing });
    }
  } finally {
    metronome.terminate();
  }
}
