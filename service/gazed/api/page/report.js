/** Shows a recording's report, over a picture of the stimulus if one is chosen. */

import { action, byId } from "./controls.js";
import { save } from "./lists.js";

export async function showReport(client, { id, profile, task }) {
  const dialog = byId("report");
  const image = dialog.querySelector("img");

  async function draw(stimulus) {
    const report = await client.request(stimulus ? "POST" : "GET", `/v1/recordings/${id}/report.png`, stimulus);
    URL.revokeObjectURL(image.src);
    image.src = URL.createObjectURL(report);
    byId("save-report").onclick = () => save(report, `recording-${id}-report.png`);
  }

  await draw();
  dialog.querySelector("h2").textContent = `${profile}: ${task}`;
  byId("stimulus").onclick = () => byId("stimulus-file").click();
  byId("stimulus-file").onchange = action(async ({ target: input }) => {
    const [file] = input.files;
    input.value = "";
    await draw(file).catch((error) => {
      dialog.close(); // The notice would be hidden behind it.
      throw error;
    });
  });
  dialog.showModal();
}
