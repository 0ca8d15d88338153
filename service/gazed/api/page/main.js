/** Connects to the service that serves this page, and shows the view that the address names. */

import { connect } from "/gazed.js";
import { byId, notify, setText } from "./controls.js";
import { mountLearning } from "./learning.js";
import { mountLive } from "./live.js";
import { mountModels } from "./models.js";
import { mountPreviews } from "./preview.js";
import { mountRecordings } from "./recordings.js";
import { mountSetup } from "./setup.js";
import { mountSource } from "./source.js";
import { Station } from "./station.js";

const TOKEN_KEY = "gazed.token";
const RETRY_MS = 2000;

/** Moves the token from the address to the tab's storage, so that it is not bookmarked or shown on a shared screen. */
function takeToken() {
  const token = location.hash.match(/^#token=(.+)/)?.[1];
  if (!token) return false;
  sessionStorage.setItem(TOKEN_KEY, decodeURIComponent(token));
  history.replaceState(null, "", location.pathname);
  return true;
}

function askForToken() {
  const form = byId("unlock");
  if (sessionStorage.getItem(TOKEN_KEY)) notify("That token was refused.", { failure: true });
  byId("state").textContent = "Locked";
  form.hidden = false;
  form.token.focus();
  form.onsubmit = (event) => {
    event.preventDefault();
    sessionStorage.setItem(TOKEN_KEY, form.token.value.trim());
    location.reload();
  };
}

function showState({ client, status }) {
  const running = status?.source.state === "running";
  const tracking = status?.model ? `Tracking ${status.model.profile}` : "Not calibrated";
  byId("state").textContent = !status ? "Reconnecting…" : running ? tracking : "No picture";
  byId("state").classList.toggle("fine", Boolean(running && status.model && client.connected));
  const problems = status
    ? status.problems.join(" ")
    : "The service does not answer. This page resumes when it is back.";
  setText("problems", problems);
  byId("problems").hidden = !problems;
}

function route(station) {
  const links = [...document.querySelectorAll("nav a")];
  if (!links.some((link) => link.hash === location.hash)) {
    history.replaceState(null, "", station.client.model ? "#live" : "#setup");
  }
  for (const link of links) {
    const current = link.hash === location.hash;
    link.ariaCurrent = current ? "page" : null;
    byId(link.hash.slice(1)).hidden = !current;
  }
  station.announce(`show ${location.hash.slice(1)}`);
}

async function start() {
  let client;
  try {
    client = await connect(location.origin, { token: sessionStorage.getItem(TOKEN_KEY), smooth: true });
  } catch (error) {
    if (error.code === "unauthorized" || error.code === "forbidden") return askForToken();
    notify(error.message, { failure: true });
    return setTimeout(start, RETRY_MS);
  }
  const station = new Station(client);
  station.on("status", () => showState(station));
  for (const mount of [mountPreviews, mountSource, mountSetup, mountLive, mountLearning, mountModels, mountRecordings])
    mount(station);
  addEventListener("hashchange", () => route(station));
  route(station);
}

takeToken();
addEventListener("hashchange", () => takeToken() && location.reload());
start();
