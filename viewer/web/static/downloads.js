// The sheet from which those with the controls save an episode or a clip.

import { get, post } from "./api.js";
import { button, el, fill, openSheet } from "./dom.js";

const POLL_MS = 700;

/** @typedef {{id: string, name: string, status: string, percent: number, why: string}} Export */

// This element outlives the sheet, since a clip takes a while and the viewer may go on watching.
const outcome = el("p", { id: "download-outcome", role: "status" });

/** @param {import("./player.js").Player} player */
export async function openDownloads(player) {
  const gone = Object.entries(await get("departed").catch(() => ({}))).map(([who, name]) =>
    el("option", { value: JSON.stringify({ who }) }, `${name}'s story`),
  );
  const today = Number(player.live?.frame.time.match(/\d+/)?.[0] ?? 1);
  const days = Array.from({ length: today }, (_, index) => today - index).map((day) =>
    el("option", { value: JSON.stringify({ day }) }, `Day ${day}${day === today ? ", so far" : ""}`),
  );
  const lives = (player.live?.frame.figures ?? []).map(({ id, name }) =>
    el("option", { value: JSON.stringify({ who: id }) }, `${name}'s story`),
  );
  const subject = el("select", { "aria-label": "What to save" }, ...days, ...lives, ...gone);
  subject.selectedIndex = Math.min(1, today - 1);
  const save = (/** @type {string} */ format) => () => make({ format, ...JSON.parse(subject.value) });
  openSheet(
    "Pass it on",
    el("p", {}, "A clip is about a minute of highlights, for a chat app. A page plays in any browser, with no server."),
    el(
      "div",
      { class: "actions" },
      subject,
      button("Make a clip", save("mp4"), { class: "accent" }),
      button("Make a page", save("html")),
    ),
    outcome,
  );
}

/** @param {object} wanted */
async function make(wanted) {
  try {
    /** @type {Export} */
    let made = await post("exports", wanted);
    while (made.status === "making") {
      const bar = el("progress", { max: "100", ...(made.percent && { value: `${made.percent}` }) });
      fill(outcome, bar, ` Making ${made.name}. The town goes on meanwhile.`);
      await new Promise((done) => setTimeout(done, POLL_MS));
      made = await get(`exports/${made.id}`);
    }
    if (made.status === "failed") throw new Error(made.why);
    const link = el("a", { href: `/api/exports/${made.id}/file`, download: made.name }, made.name);
    fill(outcome, "Ready: ", link);
    link.click();
  } catch (error) {
    fill(outcome, /** @type {Error} */ (error).message);
  }
}
