/** The live view's switch for learning from clicks. The model changes only when the person asks for a refit. */

import { action, byId, notify, notifyFailure, setText } from "./controls.js";

export function mountLearning({ client }) {
  let learner = null;
  const showClicks = () => {
    const clicks = learner?.clicks ?? 0;
    setText(
      "refit",
      clicks ? `Refit with ${clicks} ${clicks === 1 ? "click" : "clicks"}` : "Click the field to add samples",
    );
    byId("refit").hidden = !learner;
    byId("refit").disabled = !clicks;
    byId("field").classList.toggle("learning", Boolean(learner));
  };
  byId("learn").onchange = action(async ({ target: box }) => {
    learner?.stop();
    learner = null;
    if (box.checked)
      learner = await client.learnFromClicks({ within: byId("field"), onclick: showClicks, onerror: notifyFailure });
    showClicks();
  });
  byId("refit").onclick = action(async () => {
    const model = await learner.fit();
    byId("learn").focus();
    notify(`Refitted on ${model.fitted_on.targets} targets.`);
    showClicks();
  });
  let profile = client.model?.profile;
  client.on("model", ({ model }) => {
    if (model?.profile !== profile && byId("learn").checked) {
      byId("learn").checked = false;
      byId("learn").dispatchEvent(new Event("change"));
    }
    profile = model?.profile;
  });
}
