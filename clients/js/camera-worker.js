/** Encodes camera frames as JPEG, off the page's thread: there it would delay stimuli, and stall in a hidden tab. */

const canvas = new OffscreenCanvas(1, 1);
const context = canvas.getContext("2d", { alpha: false, willReadFrequently: true });

onmessage = async ({ data: { frame, captured_ms } }) => {
  const { displayWidth: width = frame.width, displayHeight: height = frame.height } = frame;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  context.drawImage(frame, 0, 0);
  frame.close();
  const jpeg = await (await canvas.convertToBlob({ type: "image/jpeg", quality: 0.9 })).arrayBuffer();
  postMessage({ jpeg, captured_ms }, [jpeg]);
};
