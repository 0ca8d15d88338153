/** A profile's screen, and the monitor that shows the page. */

import { profilePath } from "./api.js";
import { IS_FIREFOX, toViewport } from "./viewport.js";

/** The monitor's size as the desktop counts it. Firefox's count changes with the zoom, so there it is the device's. */
export function thisMonitor() {
  return scaled(IS_FIREFOX ? devicePixelRatio : 1);
}

/** Whether a stored screen is this monitor, in the desktop's pixels or the device's. */
export function isThisMonitor(stored) {
  const width_css_px = toViewport({ x: 1, y: 0 }).x - toViewport({ x: 0, y: 0 }).x;
  const matches = ({ width_px, height_px }) => Math.hypot(stored.width_px - width_px, stored.height_px - height_px) < 5;
  return Boolean(stored) && [scaled(1), scaled((width_css_px * devicePixelRatio) / screen.width)].some(matches);
}

/** Makes this monitor the profile's screen. What is already known of it is kept. */
export async function storeScreen(client, profile, { diagonal_mm, distance_mm } = {}) {
  const path = profilePath(profile);
  const { screen: stored } = await client.request("PUT", path, {});
  const monitor = isThisMonitor(stored) ? { ...stored } : thisMonitor();
  // A diagonal that was only rounded for display must not count as another screen.
  if (diagonal_mm && Math.abs(diagonal_mm - Math.hypot(monitor.width_mm ?? 0, monitor.height_mm ?? 0)) > 2) {
    const mm_per_px = diagonal_mm / Math.hypot(monitor.width_px, monitor.height_px);
    Object.assign(monitor, { width_mm: monitor.width_px * mm_per_px, height_mm: monitor.height_px * mm_per_px });
  }
  if (distance_mm && monitor.width_mm) monitor.distance_mm = distance_mm;
  await client.request("PUT", path, { screen: monitor });
}

function scaled(scale) {
  return { width_px: Math.round(screen.width * scale), height_px: Math.round(screen.height * scale) };
}
