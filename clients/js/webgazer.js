/**
 * A stand-in for WebGazer, with the calls that jsPsych's extension makes. Load it in place of webgazer.js:
 *
 *     <script src="http://127.0.0.1:8420/webgazer.js" data-profile="p01"></script>
 *
 * Experiments expect `window.webgazer` as soon as that tag has run, so this is a classic script, not a module.
 */

(() => {
  const { src, dataset } = document.currentScript;
  const shown = { video: false, box: false, dot: false };
  let session = null;
  let starting = null;

  const start = async () => {
    const { startSession } = await import(new URL("webgazer-session.js", src));
    session = await startSession({ url: new URL(".", src).href, ...dataset }, shown);
  };

  /** WebGazer's calls can be chained, and are safe before `begin()`. */
  const chained =
    (action) =>
    (...values) => {
      action(...values);
      return window.webgazer;
    };
  const show = (part) =>
    chained((visible) => {
      shown[part] = visible;
      session?.redraw();
    });

  window.webgazer = {
    async begin() {
      starting ??= start();
      await starting.catch((error) => {
        starting = null;
        throw error;
      });
      return window.webgazer;
    },
    end: chained(() => {
      session?.end();
      session = starting = null;
    }),
    pause: chained(() => session?.fit()),
    resume: chained(() => {}), // The stream never stops: jsPsych validates while paused.
    getCurrentPrediction: async () => session?.takePrediction() ?? null,
    getTracker: () => ({ predictionReady: session?.eyesSeen ?? false }),
    recordScreenPosition: chained((x, y) => session?.record({ x, y })),
    addMouseEventListeners: chained(() => session?.recordClicks(true)),
    removeMouseEventListeners: chained(() => session?.recordClicks(false)),
    clearData: chained(() => session?.clear()),
    setRegression: chained(() => {}), // The service has its own methods.
    showVideo: show("video"),
    showFaceOverlay: chained(() => {}), // The eyes are always marked.
    showFaceFeedbackBox: show("box"),
    showPredictionPoints: show("dot"),
  };
})();
