/** A worker that encodes frames as JPEG. On the page's thread that would delay stimuli, and stall in a hidden tab. */

const canvas = new OffscreenCanvas(1, 1);
const context = canvas.getContext("2d", { alpha: false, willReadFrequently: true });
let last = new Uint8Array();

onmessage = async ({ data: { frame, captured_ms, mayRepeat } }) => {
  const { displayWidth: width = frame.width, displayHeight: height = frame.height } = frame;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  context.drawImage(frame, 0, 0);
  frame.close();
  const jpeg = new Uint8Array(await (await canvas.convertToBlob({ type: "image/jpeg", quality: 0.9 })).arrayBuffer());
  // A picture that the browser has not renewed must not pass for a new look.
  const repeats = mayRepeat && jpeg.length === last.length && jpeg.every((byte, index) => byte === last[index]);
  last = jpeg;
  postMessage({ jpeg: repeats ? null : jpeg, captured_ms });
};
