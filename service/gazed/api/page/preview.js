/** The camera's picture with the eyes marked. It is fetched only while someone can see it. */

import { stageIsOpen } from "/dom.js";

const FRAME_MS = 70;

export async function mountPreviews(station) {
  const canvases = [...document.querySelectorAll("canvas.preview")];
  for (;;) {
    const due = new Promise((resolve) => setTimeout(resolve, FRAME_MS));
    const canvas = canvases.find((candidate) => candidate.offsetParent);
    if (canvas && !document.hidden && !stageIsOpen()) await draw(canvas, station);
    await due;
  }
}

async function draw(canvas, { client, status }) {
  const running = status?.source.state === "running";
  const picture = running
    ? await client
        .request("GET", "/v1/preview")
        .then(createImageBitmap)
        .catch(() => null)
    : null;
  if (picture) Object.assign(canvas, { width: picture.width, height: picture.height });
  canvas.getContext("bitmaprenderer").transferFromImageBitmap(picture);
}
