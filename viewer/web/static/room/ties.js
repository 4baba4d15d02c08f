// Who stands how with whom, and the events behind each score.

import { get } from "../api.js";
import { button, el, fill, openSheet } from "../dom.js";
import { createGraph } from "./graph.js";
import { changeDetector, empty, eventRow, nameOf, signed, viewedTick } from "./parts.js";

/** @import {Tie, TownEvent} from "../types.js" */
/** @import {Show} from "./room.js" */

const MOST_LISTED = 90;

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
  const [list, changed] = [el("div", { class: "rows" }), changeDetector()];
  const legend = el(
    "p",
    { class: "meta" },
    "Each half of a line is how the nearer one feels. Press it for the receipts.",
  );
  return {
    element: el("div", {}, graph.element, legend, list),
    graph,
    /** @param {boolean} redraw */
    async refresh(redraw) {
      /** @type {Tie[]} */
      const ties = await get("ties", { tick: viewedTick(show) });
      if (!changed(ties, redraw)) return;
      ties.sort((a, b) => Math.abs(b.trust) + Math.abs(b.warmth) - Math.abs(a.trust) - Math.abs(a.warmth));
      graph.setTies(ties);
      const row = (/** @type {Tie} */ tie) =>
        button(
          [el("b", {}, `${nameOf(show, tie.resident)} → ${tie.name}`), el("small", {}, inWords(tie))],
          () => openTie(show, tie.resident, tie.toward),
          {
            "data-key": `${tie.resident}/${tie.toward}`,
          },
        );
      fill(list, ...ties.slice(0, MOST_LISTED).map(row));
    },
  };
}

/** @param {Tie} tie */
export function inWords(tie) {
  return [`trust ${signed(tie.trust)}`, `warmth ${signed(tie.warmth)}`, ...tie.observed].join(" · ");
}

/** @param {Show} show @param {string} resident @param {string} toward */
export async function openTie(show, resident, toward) {
  const path = `ties/${encodeURIComponent(resident)}/${encodeURIComponent(toward)}`;
  const events = await get(path, { tick: viewedTick(show) }).catch((error) => show.television.say(error.message));
  if (!events) return;
  const row = (/** @type {TownEvent} */ event) =>
    eventRow(
      show,
      event,
      ["trust", "warmth"].flatMap((score) => (event[score] ? [`${score} ${signed(event[score])}`] : [])).join(", "),
    );
  openSheet(
    `${nameOf(show, resident)} towards ${nameOf(show, toward)}`,
    button("See it from the other side", () => openTie(show, toward, resident), { class: "link" }),
    events.length
      ? el("ul", { class: "events" }, ...events.toReversed().map(row))
      : empty("Nothing has passed between them."),
  );
}
