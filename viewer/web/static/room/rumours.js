// What is going round, and each rumour's family tree.

import { get } from "../api.js";
import { button, el, fill, openSheet } from "../dom.js";
import { portrait } from "../tv/atlas.js";
import { changeDetector, empty, eventRow, viewedTick } from "./parts.js";
import { whyButton } from "./why.js";

/** @import {Show} from "./room.js" */
/** @typedef {{event: number, time: string, resident: string, name: string, words: string, hops: number, told: Telling[]}} Telling */

/** @param {Show} show */
export function rumoursPanel(show) {
  const [list, changed] = [el("div", { class: "rows" }), changeDetector()];
  return {
    element: el("div", {}, list),
    /** @param {boolean} redraw */
    async refresh(redraw) {
      /** @type {{id: number, kind: string, claim: string, known_by: number, hops: number}[]} */
      const rumours = await get("rumours", { tick: viewedTick(show) });
      if (!changed(rumours, redraw)) return;
      const rows = rumours
        .toSorted((a, b) => b.hops - a.hops || b.known_by - a.known_by)
        .map(({ id, kind, claim, known_by, hops }) => {
          const reach = el(
            "small",
            {},
            el("span", { class: `tag ${kind}` }, kind),
            ` known by ${known_by} · ${hops} ${hops === 1 ? "hop" : "hops"}`,
          );
          return button([claim, reach], () => openRumour(show, id), { "data-key": `${id}` });
        });
      fill(list, ...(rows.length ? rows : [empty("Nobody knows anything about anybody.")]));
    },
  };
}

/** @param {Show} show @param {number} fact */
export async function openRumour(show, fact) {
  const rumour = await get(`rumours/${fact}`, { tick: viewedTick(show) }).catch((error) =>
    show.television.say(error.message),
  );
  if (!rumour) return;
  /** @param {Telling[]} tellings @returns {HTMLElement} */
  function branch(tellings) {
    const node = (/** @type {Telling} */ { event, time, resident, name, words, hops, told }) => {
      const heard = el(
        "p",
        {},
        el("b", {}, name),
        hops ? ` heard “${words}”` : rumour.true ? " had it at first hand" : " made it up",
      );
      const body = el("div", {}, heard, el("div", { class: "meta" }, time, whyButton(show, event)));
      return el(
        "li",
        {},
        el("div", { class: "event" }, portrait(show.television.atlas, resident), body),
        told.length > 0 && branch(told),
      );
    };
    return el("ul", { class: "tree" }, ...tellings.map(node));
  }
  openSheet(
    rumour.true ? "A true story" : "A lie",
    el("p", { class: "lead" }, `${rumour.claim}.`),
    branch(rumour.tree),
    rumour.consequences.length > 0 && el("h3", {}, "What came of it"),
    el("ul", { class: "events" }, ...rumour.consequences.map((/** @type {any} */ event) => eventRow(show, event))),
  );
}
