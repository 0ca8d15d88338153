/** The gazed client for browsers. Answers and messages are those of the HTTP and WebSocket API, unchanged. */

/** Resolves once the stream is open and the clock's offset is known. `url` defaults to where this module came from. */
export function connect(url?: string | URL, options?: ConnectOptions): Promise<Client>;

export interface ConnectOptions {
  token?: string;
  /** `["gaze"]` by default. */
  topics?: ("gaze" | "events" | "eyes" | "markers")[];
  /** The most gaze messages a second. */
  rate?: number;
  /** Steadies a fixation, and follows a jump within 3 frames. */
  smooth?: boolean;
}

/** `code` is one of the API's, or `unreachable`, `camera` or `cancelled`. The message says what to do. */
export class GazedError extends Error {
  code: string;
}

export interface Client {
  /** The active model and its screen. */
  readonly model: ModelSummary | null;
  readonly screen: Screen | null;
  /** The newest gaze message; null while there are no frames or no connection. */
  readonly latest: Gaze | null;
  readonly connected: boolean;

  /** Subscribes, across reconnections. Call the result to unsubscribe. */
  on<Type extends keyof Messages>(type: Type, handler: (message: Messages[Type]) => void): () => void;
  close(): void;

  /** The service's `t` for a `performance.now()` or `event.timeStamp`; now by default. */
  serviceTime(page_ms?: number): number;
  /** The inverse of `serviceTime`. */
  pageTime(t: number): number;

  /** CSS pixels of the viewport for fractions of the screen; null for a gaze that is not valid. */
  toViewport(point: Point): Point;
  toViewport(gaze: Gaze | null): Point | null;
  /** The inverse of `toViewport`, for a viewport point, a mouse event, or an element's centre. */
  toScreen(where: Point | MouseEvent | Element): Point;
  /** The element under a gaze, the latest by default. */
  elementAt(gaze?: Gaze | Point | null): Element | null;

  /** Leads a person through calibration and validation, over this page. Escape rejects with `cancelled`. */
  calibrate(options: CalibrateOptions): Promise<{ model: Model; validation: Validation | null }>;
  validate(options?: StageOptions): Promise<{ model: Model; validation: Validation }>;
  /** Shows one target, and gives a new, active model. To undo, activate its `parent`. */
  correctDrift(options?: StageOptions): Promise<Model>;
  /** Adds each click to the active model's calibration. The model changes only on `fit()`. */
  learnFromClicks(options?: LearnOptions): Promise<ClickLearner>;

  /** Posts a click (the 0.3 s before it), or an element or viewport point that is being looked at now. */
  addSample(profile: string, where: Point | MouseEvent | Element): Promise<Sample>;
  fit(profile: string, options?: { method?: Method; earlier?: boolean }): Promise<Model>;

  /** Sends this browser's camera to the service, and switches the service to it. */
  pushCamera(options?: { video?: MediaTrackConstraints; onend?: (why: GazedError) => void }): Promise<Camera>;

  /** Stamps text with a page time, now by default. */
  mark(text: string, page_ms?: number): Promise<Marker>;
  /** The service records until it is told to stop, even if this page closes. `video` keeps the camera's frames too. */
  startRecording(options: { profile: string; task: string; video?: boolean }): Promise<Recording>;
  stopRecording(recording: { id: number }): Promise<Recording>;

  status(): Promise<Status>;
  /** Any call of the API. Gives parsed JSON, a Blob for other content, or null. A Blob body is sent as it is. */
  request<Answer = unknown>(
    method: string,
    path: string,
    body?: unknown,
    options?: { signal?: AbortSignal },
  ): Promise<Answer>;
}

export interface StageOptions {
  /** True by default. Where the browser refuses, the targets are shown in the window. */
  fullscreen?: boolean;
}

export interface CalibrateOptions extends StageOptions {
  profile: string;
  /** `targets` by default. */
  procedure?: "targets" | "moving" | "crosshair";
  /** 5, 9 (the default) or 16; 1 to 5 with `earlier` (3 by default); 6 to 252 (the default) for `crosshair`. */
  targets?: number;
  /** Also fits on the person's earlier sittings. */
  earlier?: boolean;
  /** Adds 6 s in which the person holds a target and moves their head. */
  head?: boolean;
  /** True by default. */
  validate?: boolean;
  method?: Method;
  /** With both, errors come in degrees. */
  diagonal_mm?: number;
  distance_mm?: number;
}

export interface LearnOptions {
  /** Where clicks count; the whole document by default. */
  within?: EventTarget;
  onclick?: (clicks: number) => void;
  onerror?: (error: GazedError) => void;
}

export interface ClickLearner {
  /** How many have been stored since the last fit. */
  readonly clicks: number;
  fit(): Promise<Model>;
  stop(): void;
}

export interface Camera {
  /** For showing in a `<video>`. */
  readonly media: MediaStream;
  /** Releases the camera. */
  stop(): void;
}

export interface Messages {
  gaze: Gaze;
  event: EyeEvent;
  eyes: { seq: number; t: number; left: Eye | null; right: Eye | null };
  marker: Marker;
  model: { model: ModelSummary | null; screen: Screen | null };
  /** Every second while there are no frames. */
  status: Status;
  /** After each reconnection. */
  hello: Messages["model"] & { version: string; t: number };
  disconnect: { type: "disconnect" };
}

export type Point = { x: number; y: number };
export type Method = "manifold" | "tan2002" | "pupil";
export type Reason = "no_face" | "blink" | "uncalibrated" | "camera_changed" | "unfamiliar";
type Figures<Name extends string> = Record<`${Name}_px` | `${Name}_deg`, number | null>;
type Pixels = Record<"x_px" | "y_px", number | null>;

/** `x` and `y` are fractions of the whole screen from its top left, not clamped. */
export type Gaze = Pixels & {
  seq: number;
  t: number;
  model: number | null;
  on_screen: boolean | null;
  error_px: number | null;
  radius90_px: number | null;
  head_moved: boolean;
} & ({ valid: true; reason: null; x: number; y: number } | { valid: false; reason: Reason; x: null; y: null });

export interface EyeEvent extends Pixels {
  event: "fixation" | "saccade" | "blink";
  start_t: number;
  end_t: number | null;
  duration_s: number | null;
  x: number | null;
  y: number | null;
  amplitude_px: number | null;
}

export type Eye = Record<"pupil" | "eye" | "offset", [number, number]> & { direction: string };
export type Marker = { text: string; t: number; arrival_t: number };
export type Sample = Point & Pixels & { id: number; calibration: number; t: number; frames: number };
export type Screen = Record<"width_px" | "height_px", number> &
  Record<"width_mm" | "height_mm" | "distance_mm", number | null>;

export interface ModelSummary {
  id: number;
  profile: string;
  method: Method;
  created_t: number;
  age_s: number;
  simulated: boolean;
  error: Figures<"mean"> & { mean: number };
}

export interface Model extends ModelSummary {
  active: boolean;
  screen: Screen | null;
  parent: number | null;
  fitted_on: Record<"samples" | "frames" | "targets" | "sittings", number>;
  set_aside: (Point & { id: number })[];
  validations: Validation[];
}

type Quality = Figures<"accuracy" | "rms_s2s" | "std"> & { data_loss_percent: number };

export interface Validation extends Quality {
  id: number;
  model: number;
  verdict: { grade: "good" | "fair" | "poor"; text: string };
  targets: (Point & Quality & Record<"gaze_x" | "gaze_y", number | null>)[];
}

export interface Recording {
  id: number;
  profile: string;
  task: string;
  running: boolean;
  started_t: number;
  duration_s: number;
  ended: { reason: string; message: string } | null;
  samples: number;
  valid_samples: number;
  markers: number;
  problems: string[];
}

export interface Status {
  t: number;
  rig: "webcam" | "infrared" | "crops";
  source: { kind: string; state: "waiting" | "running" | "lost"; message: string | null };
  fps: number;
  latency_ms: number | null;
  eyes: { seen: boolean; advice: { code: string; message: string }[] };
  model: ModelSummary | null;
  temporary: boolean;
  problems: string[];
}
