// The plot threads, and the story in plain sentences.

import { button, el, show as showText } from "../dom.js";
import { mentionButtons, withNames } from "./links.js";
import { pagedList, rankedList } from "./lists.js";
import { eventRow, feedList, getTold, openWhenLoaded } from "./parts.js";

/** @import {TownEvent} from "../types.js" */
/** @import {Show} from "./room.js" */
/** @typedef {{id: number, title: string, question: string, answer: string | null}} Thread */

const THREADS_A_PAGE = 10;

/** @param {Show} show */
export function storyPanel(show) {
  const keyOf = (/** @type {Thread} */ { id }) => id;
  const row = (/** @type {Thread} */ { id, title, question, answer }) =>
    button([el("small", {}, title), question, answer && el("b", {}, ` ${answer}`)], () => show.open.thread(id), {
      "data-key": `${id}`,
    });
  const open = rankedList(show, el("div", { class: "rows" }), keyOf, row);
  const [closed, faded] = ["closed", "faded"].map((status) =>
    pagedList(show, el("div", { id: `${status}-threads`, class: "rows" }), {
      fetch: (page) => getTold(show, "threads", { status, ...page }),
      none: () => "None yet.",
      size: THREADS_A_PAGE,
      keyOf,
      row,
    }),
  );
  const count = el("summary");
  const ended = [el("h3", {}, "Answered"), closed.element, el("h3", {}, "Left unanswered"), faded.element];
  const threads = el("details", { class: "threads" }, count, open.element, ...ended);
  const feed = feedList(show, el("ul", { id: "feed", class: "events" }), () => ({}), {
    none: () => "Nothing has happened yet. It will.",
  });

  async function refreshThreads() {
    /** @type {Thread[]} */
    const plots = await getTold(show, "threads", { status: "open" });
    showText(count, `${plots.length} open ${plots.length === 1 ? "thread" : "threads"}`);
    open.set(plots.map(({ id, title, question, answer }) => ({ id, title, question, answer })));
    if (threads.open) await Promise.all([closed.refresh(), faded.refresh()]);
  }
  threads.addEventListener("toggle", () => refreshThreads().catch(closed.fail));

  return {
    element: el("div", {}, threads, feed.element),
    refresh: () => Promise.all([feed.refresh(), refreshThreads()]),
  };
}

/** @param {Show} show @param {number} id */
export function openThread(show, id) {
  return openWhenLoaded(getTold(show, `threads/${id}`), ({ thread, beats, rumours }) => [
    thread.title,
    el("p", { class: "lead" }, ...withNames(show, thread.question), thread.answer && el("b", {}, ` ${thread.answer}`)),
    el("p", { class: "mentions" }, ...mentionButtons(show, { rumours }, true)),
    el("ul", { class: "events" }, ...beats.map((/** @type {TownEvent} */ beat) => eventRow(show, beat))),
  ]);
}
