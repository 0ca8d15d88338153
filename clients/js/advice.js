/** The one thing that a person most needs to know about the camera's picture. */

/** `status` is the answer of `GET /v1/status`, or null when there was none. */
export function adviceFor(status) {
  if (!status) return { fine: false, text: "The service does not answer." };
  const { source, eyes } = status;
  if (source.state !== "running")
    return { fine: false, text: source.message ?? "No picture is coming from the camera." };
  if (eyes.advice.length) return { fine: false, text: eyes.advice[0].message };
  if (!eyes.seen) return { fine: false, text: "No eyes are seen. Face the camera." };
  return {
    fine: true,
    text: source.kind === "demo" ? "The simulated eye is seen clearly." : "Your eyes are seen clearly.",
  };
}
