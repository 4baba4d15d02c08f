// Who stands how with whom, and the events behind each score.

import { button, el } from "../dom.js";
import { createGraph } from "./graph.js";
import { pagedList, rankedList } from "./lists.js";
import { changeDetector, eventRow, getTold, nameOf, openWhenLoaded, signed } from "./parts.js";

/** @import {Tie, TownEvent} from "../types.js" */
/** @import {Show} from "./room.js" */

/** @param {Show} show */
export function tiesPanel(show) {
  function speaking() {
    const { frame, progress = 0 } = show.player.now() ?? {};
    const lines = frame?.bubbles.filter(
      ({ kind, start, end }) => kind !== "thought" && start <= progress && progress < end,
    );
    return lines?.map((line) => line.who) ?? [];
  }
  const company = { people: () => show.player.frame?.figures ?? [], speaking, atlas: () => show.television.atlas };
  const graph = createGraph("graph", company, (resident, toward) => openTie(show, resident, toward));
  const keyOf = (/** @type {Tie} */ tie) => `${tie.resident}/${tie.toward}`;
  const row = (/** @type {Tie} */ tie) =>
    button(
      [el("b", {}, `${nameOf(show, tie.resident)} → ${tie.name}`), el("small", {}, inWords(tie))],
      () => openTie(show, tie.resident, tie.toward),
      { "data-key": keyOf(tie) },
    );
  const [list, changed] = [rankedList(show, el("div", { class: "rows" }), keyOf, row), changeDetector()];
  const legend = el(
    "p",
    { class: "meta" },
    "Each half of an edge is how the nearer one feels. Press it for the receipts.",
  );
  return {
    element: el("div", {}, graph.element, legend, list.element),
    graph,
    /** @param {boolean} redraw */
    async refresh(redraw) {
      /** @type {Tie[]} */
      const ties = await getTold(show, "ties");
      if (!changed(ties, redraw)) return;
      ties.sort((a, b) => Math.abs(b.trust) + Math.abs(b.warmth) - Math.abs(a.trust) - Math.abs(a.warmth));
      graph.setTies(ties);
      list.set(ties);
    },
  };
}

/** @param {Tie} tie */
export function inWords(tie) {
  return [`trust ${signed(tie.trust)}`, `warmth ${signed(tie.warmth)}`, ...tie.observed].join(" · ");
}

/** @param {Show} show @param {string} resident @param {string} toward @returns {Promise<void>} */
export function openTie(show, resident, toward) {
  const path = `ties/${encodeURIComponent(resident)}/${encodeURIComponent(toward)}`;
  const shifts = (/** @type {TownEvent} */ event) =>
    ["trust", "warmth"].flatMap((score) => (event[score] ? [`${score} ${signed(event[score])}`] : [])).join(", ");
  const receipts = pagedList(show, el("ul", { class: "events" }), {
    fetch: async (page) => (await getTold(show, path, page)).reverse(),
    keyOf: (/** @type {TownEvent} */ event) => event.id,
    row: (event) => eventRow(show, event, shifts(event)),
    none: () => "Nothing has passed between them.",
  });
  return openWhenLoaded(receipts.refresh(), () => [
    `${nameOf(show, resident)} towards ${nameOf(show, toward)}`,
    button("See it from the other side", () => openTie(show, toward, resident), { class: "link" }),
    receipts.element,
  ]);
}
