/**
 * Converts between fractions of the monitor that shows the page and CSS pixels of the viewport.
 *
 * No browser call says where a viewport lies on its monitor. It is estimated from the window's outer and inner sizes
 * until the pointer passes over the page: a pointer event has both coordinates, which makes the mapping exact.
 */

export const IS_FIREFOX = "mozInnerScreenX" in globalThis;

const ZOOMS = [0.25, 1 / 3, 0.5, 2 / 3, 0.75, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2, 2.5, 3, 4, 5];
const WIDEST_BORDER_PX = 10;
const ZOOM_BASELINE_PX = 100;
const CORNER_KEY = "gazed.monitor";

/** What the pointer has shown, while the window keeps its layout. Points are relative to the window's corner. */
let pointer = null;

for (const type of ["pointermove", "pointerdown"]) {
  globalThis.addEventListener?.(type, watchPointer, { capture: true, passive: true });
}

/** Viewport pixels of a screen point; null for a gaze that is not valid. */
export function toViewport(point) {
  if (point?.x == null) return null;
  const { left, top, width, height } = monitorInViewport();
  return { x: left + point.x * width, y: top + point.y * height };
}

/** The inverse of `toViewport`, for a viewport point, a mouse event, or an element's centre. */
export function toScreen(where) {
  let { clientX: x = where.x, clientY: y = where.y } = where;
  if (where instanceof Element) {
    const box = where.getBoundingClientRect();
    [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  }
  const { left, top, width, height } = monitorInViewport();
  return { x: (x - left) / width, y: (y - top) / height };
}

/** The whole monitor as a rectangle in viewport pixels. */
function monitorInViewport() {
  if (fillsMonitor()) {
    rememberCorner();
    return { left: 0, top: 0, width: innerWidth, height: innerHeight };
  }
  const { x, y, zoom } = viewportInWindow();
  const corner = monitorCorner();
  return {
    left: (corner.x - screenX - x) / zoom,
    top: (corner.y - screenY - y) / zoom,
    width: screen.width / zoom,
    height: screen.height / zoom,
  };
}

/** Judged by size: a kiosk has no `fullscreenElement`, and a shared tab has one while it stays in its window. */
function fillsMonitor() {
  const sameShape = Math.abs((innerHeight * screen.width) / innerWidth - screen.height) <= 3;
  const sameWidth = Math.abs(outerWidth - screen.width) <= 2 * WIDEST_BORDER_PX;
  return sameShape && sameWidth && (window === top || document.fullscreenElement !== null);
}

/** The viewport's corner from the window's, in screen pixels, and the screen pixels in one CSS pixel. */
function viewportInWindow() {
  if (IS_FIREFOX) {
    // Firefox gives the corner, and scales all its screen coordinates with the zoom.
    return { x: window.mozInnerScreenX - screenX, y: window.mozInnerScreenY - screenY, zoom: 1 };
  }
  const seen = pointer?.layout === layout() ? pointer : null;
  const zoom = seen?.zoom ?? nearestZoom(outerWidth / innerWidth);
  if (seen) return { x: seen.last.x - zoom * seen.last.clientX, y: seen.last.y - zoom * seen.last.clientY, zoom };
  const border = Math.min(Math.max((outerWidth - zoom * innerWidth) / 2, 0), WIDEST_BORDER_PX);
  return { x: border, y: outerHeight - zoom * innerHeight - border, zoom };
}

function watchPointer(event) {
  if (!event.isTrusted) return;
  const { clientX, clientY } = event;
  const last = { x: event.screenX - screenX, y: event.screenY - screenY, clientX, clientY };
  if (pointer?.layout !== layout()) pointer = { layout: layout(), first: last };
  pointer.last = last;
  const { first } = pointer;
  const moved_px = Math.hypot(clientX - first.clientX, clientY - first.clientY);
  if (moved_px > ZOOM_BASELINE_PX)
    pointer.zoom = nearestZoom(Math.hypot(last.x - first.x, last.y - first.y) / moved_px);
}

function layout() {
  return [outerWidth, outerHeight, innerWidth, innerHeight, devicePixelRatio].join();
}

/** Browsers zoom in fixed steps, so rounding to one removes the error of window borders and whole pixels. */
function nearestZoom(ratio) {
  const zoom = ZOOMS.reduce((best, step) => (Math.abs(step - ratio) < Math.abs(best - ratio) ? step : best));
  return Math.abs(zoom / ratio - 1) < 0.03 ? zoom : ratio || 1;
}

/** The monitor's top left on the desktop. `availLeft` and `availTop` are past any dock or menu bar. */
function monitorCorner() {
  if ("left" in screen) return { x: screen.left, y: screen.top };
  const { availLeft = 0, availTop = 0, width, height, availWidth, availHeight } = screen;
  const holdsWorkArea = ({ x, y }) =>
    x <= availLeft && availLeft + availWidth <= x + width && y <= availTop && availTop + availHeight <= y + height;
  return (
    [{ x: 0, y: 0 }, rememberedCorner].find((corner) => corner && holdsWorkArea(corner)) ?? {
      x: availLeft,
      y: availTop,
    }
  );
}

let rememberedCorner = withStorage((storage) => JSON.parse(storage.getItem(CORNER_KEY)));

/** In full screen the window's corner is the monitor's, which is worth keeping for when the page is in a window. */
function rememberCorner() {
  if (rememberedCorner?.x === screenX && rememberedCorner?.y === screenY) return;
  rememberedCorner = { x: screenX, y: screenY };
  withStorage((storage) => storage.setItem(CORNER_KEY, JSON.stringify(rememberedCorner)));
}

function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null; // Sandboxed frames and strict privacy settings have no storage.
  }
}
