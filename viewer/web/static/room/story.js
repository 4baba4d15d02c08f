// The open threads, and the story in plain sentences.

import { get } from "../api.js";
import { button, el, fill, openSheet } from "../dom.js";
import { changeDetector, empty, eventRow, feedSoFar, viewedTick } from "./parts.js";

/** @import {TownEvent} from "../types.js" */
/** @import {Show} from "./room.js" */

/** @param {Show} show */
export function storyPanel(show) {
  const [threads, feed, changed] = [
    el("details", { class: "threads" }),
    el("ul", { class: "events" }),
    changeDetector(),
  ];
  return {
    element: el("div", {}, threads, feed),
    /** @param {boolean} redraw */
    async refresh(redraw) {
      const [events, plots] = await Promise.all([
        feedSoFar(show),
        get("threads", { tick: viewedTick(show), limit: 10 }),
      ]);
      if (!changed([events, plots], redraw)) return;
      const row = (/** @type {any} */ { id, title, question, answer }) =>
        button([el("small", {}, title), question, answer && el("b", {}, ` ${answer}`)], () => openThread(show, id), {
          "data-key": `${id}`,
        });
      const open = plots.filter((/** @type {any} */ plot) => plot.status === "open").length;
      fill(
        threads,
        el("summary", { "data-key": "threads" }, `${open} open ${open === 1 ? "thread" : "threads"}`),
        ...plots.map(row),
      );
      fill(feed, ...events.toReversed().map((/** @type {TownEvent} */ event) => eventRow(show, event)));
      if (!events.length) fill(feed, empty("Nothing has happened yet. It will."));
    },
  };
}

/** @param {Show} show @param {number} id */
export async function openThread(show, id) {
  const plot = await get(`threads/${id}`, { tick: viewedTick(show) }).catch((error) =>
    show.television.say(error.message),
  );
  if (!plot) return;
  openSheet(
    plot.thread.title,
    el("p", { class: "lead" }, plot.thread.question, plot.thread.answer && el("b", {}, ` ${plot.thread.answer}`)),
    el("ul", { class: "events" }, ...plot.beats.map((/** @type {TownEvent} */ beat) => eventRow(show, beat))),
  );
}
