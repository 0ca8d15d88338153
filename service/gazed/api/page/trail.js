/** Draws the gaze where it falls on the page: a dot, its trail, and the ring that holds the true point. */

const TRAIL_S = 1.6;
const EDGE_PX = 14;
const COLOURS = { steady: "#5fe0b7", moved: "#ffc566" };

export class Trail {
  #client;
  #canvas;
  #points = [];
  #frame = 0;

  constructor(client, canvas) {
    this.#client = client;
    this.#canvas = canvas;
  }

  /** Takes each gaze message, or null when the stream has stopped. */
  add(gaze) {
    this.#points = gaze ? [...this.#points.filter(({ t }) => gaze.t - t < TRAIL_S), gaze] : [];
    this.#frame ||= requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    this.#frame = 0;
    const context = this.#clear();
    const gaze = this.#points.at(-1);
    if (!gaze) return;
    const places = this.#points.map((point) => this.#client.toViewport(point));
    context.fillStyle = context.strokeStyle = gaze.head_moved ? COLOURS.moved : COLOURS.steady;
    places.forEach((place, index) => {
      const before = places[index - 1];
      if (!place || !before) return;
      const freshness = 1 - (gaze.t - this.#points[index].t) / TRAIL_S;
      Object.assign(context, { globalAlpha: 0.65 * freshness, lineWidth: 1 + 3 * freshness, lineCap: "round" });
      context.stroke(new Path2D(`M ${before.x} ${before.y} L ${place.x} ${place.y}`));
    });
    if (gaze.valid) this.#drawDot(context, places.at(-1), this.#radius(gaze));
  }

  /** Gaze outside the window is drawn hollow, at the nearest edge. */
  #drawDot(context, { x, y }, radius) {
    Object.assign(context, { globalAlpha: 1, lineWidth: 1.5 });
    if (x < 0 || y < 0 || x > innerWidth || y > innerHeight) {
      const inside = (value, size) => Math.min(Math.max(value, EDGE_PX), size - EDGE_PX);
      return context.stroke(circle(inside(x, innerWidth), inside(y, innerHeight), 7));
    }
    context.fill(circle(x, y, 6));
    context.globalAlpha = 0.6;
    context.stroke(circle(x, y, radius));
    context.globalAlpha = 0.1;
    context.fill(circle(x, y, radius));
  }

  #radius({ radius90_px }) {
    if (!radius90_px || !this.#client.screen) return 0;
    const [from, to] = [0, radius90_px / this.#client.screen.width_px].map((x) => this.#client.toViewport({ x, y: 0 }));
    return to.x - from.x;
  }

  #clear() {
    const canvas = this.#canvas;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = canvas.getContext("2d");
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
    return context;
  }
}

function circle(x, y, radius) {
  const path = new Path2D();
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}
