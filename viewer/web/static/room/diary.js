// A whole diary: paged, searchable, and live on its first page.

import { get } from "../api.js";
import { button, el, fill } from "../dom.js";
import { changeDetector, empty } from "./parts.js";

const PAGE = 12;

export function diaryReader() {
  const search = el("input", {
    id: "diary-search",
    type: "search",
    maxlength: "200",
    placeholder: "Search the diary",
    "aria-label": "Search the diary",
  });
  const [entries, pages, changed] = [
    el("div", { id: "diary", class: "prose" }),
    el("div", { class: "picker" }),
    changeDetector(),
  ];
  let [resident, offset, total, request] = ["", 0, 0, 0];

  async function load() {
    const mine = ++request;
    const page = await get(`agent/${encodeURIComponent(resident)}/diary`, { q: search.value, offset, limit: PAGE });
    if (mine !== request || !changed([resident, offset, page])) return;
    total = page.total;
    const entry = (/** @type {{heading: string, text: string}} */ { heading, text }) =>
      el("article", {}, el("h4", {}, heading), ...text.split(/\n{2,}/).map((paragraph) => el("p", {}, paragraph)));
    fill(
      entries,
      ...(total
        ? page.entries.map(entry)
        : [empty(search.value ? "No entry has those words." : "Nothing is written yet.")]),
    );
    /** @param {string} label @param {number} to */
    const turn = (label, to) =>
      button(label, () => goTo(to), { "data-key": label, ...((to < 0 || to >= total) && { disabled: "" }) });
    const position = el("span", { class: "meta" }, `${offset + 1} to ${offset + page.entries.length} of ${total}`);
    fill(pages, ...(total > PAGE ? [turn("Newer", offset - PAGE), position, turn("Older", offset + PAGE)] : []));
  }

  /** @param {number} to */
  function goTo(to) {
    offset = to;
    load().catch((error) => {
      changed(null);
      fill(entries, el("p", { class: "fault" }, error.message));
    });
  }
  search.addEventListener("input", () => goTo(0));

  return {
    element: el("section", {}, el("h3", {}, "Diary"), search, pages, entries),
    // Older pages hold still while they are read.
    refresh: async () => (offset ? undefined : load()),
    /** @param {string} id */
    choose(id) {
      [resident, offset, search.value] = [id, 0, ""];
    },
  };
}
