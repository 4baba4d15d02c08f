// A whole diary: live, searchable, and paged back to its start.

import { el } from "../dom.js";
import { withNames } from "./links.js";
import { pagedList } from "./lists.js";
import { getTold } from "./parts.js";

/** @typedef {{heading: string, text: string, number: number}} Entry */

const PAGE = 12;

/** @param {import("./room.js").Show} show */
export function diaryReader(show) {
  const search = el("input", {
    id: "diary-search",
    type: "search",
    maxlength: "200",
    placeholder: 'Search: words, "a phrase" or Day 3',
    "aria-label": "Search the diary",
  });
  let resident = "";

  /** @param {Entry} entry */
  function row({ heading, text }) {
    const paragraphs = text.split(/\n{2,}/).map((paragraph) => el("p", {}, ...withNames(show, paragraph)));
    return el("article", {}, heading && el("h4", {}, heading), ...paragraphs);
  }
  const entries = pagedList(show, el("div", { class: "prose" }), {
    fetch: async (page) =>
      (await getTold(show, `agent/${encodeURIComponent(resident)}/diary`, { q: search.value, ...page })).entries,
    keyOf: (/** @type {Entry} */ entry) => entry.number,
    none: () => (search.value ? "No entry has those words." : "Nothing is written yet."),
    size: PAGE,
    mayChange: true,
    row,
  });
  entries.element.id = "diary";
  search.addEventListener("input", () => (entries.clear(), entries.refresh().catch(entries.fail)));

  return {
    element: el("section", {}, el("h3", {}, "Diary"), search, entries.element),
    refresh: () => entries.refresh().catch(entries.fail),
    /** @param {string} id */
    choose(id) {
      [resident, search.value] = [id, ""];
      entries.clear();
    },
  };
}
