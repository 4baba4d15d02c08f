// What is going round, and each rumour's family tree.

import { button, el } from "../dom.js";
import { portrait } from "../tv/atlas.js";
import { mentionButtons, mentionsOf, whyButton, withNames } from "./links.js";
import { pagedList } from "./lists.js";
import { eventRow, getTold, openWhenLoaded } from "./parts.js";

/** @import {Show} from "./room.js" */
/** @typedef {{event: number, time: string, resident: string, name: string, words: string, hops: number, told: Telling[]}} Telling */
/** @typedef {{id: number, kind: string, claim: string, time: string, true: boolean, known_by: number, hops: number, tree: Telling[], consequences: import("../types.js").TownEvent[]}} Rumour */

const PAGE = 30;

/** @param {Show} show */
export function rumoursPanel(show) {
  /** @param {Rumour} rumour */
  function row({ id, kind, claim, time, known_by, hops }) {
    const spread = ` ${time} · known by ${known_by} · ${hops} ${hops === 1 ? "hop" : "hops"}`;
    const reach = el("small", {}, el("span", { class: `tag ${kind}` }, kind), spread);
    return button([claim, reach], () => show.open.rumour(id), { "data-key": `${id}` });
  }
  const [current, faded] = [false, true].map((hasFaded) =>
    pagedList(show, el("div", { id: hasFaded ? "faded-rumours" : "rumours", class: "rows" }), {
      fetch: (page) => getTold(show, "rumours", { faded: hasFaded, ...page }),
      keyOf: (/** @type {Rumour} */ rumour) => rumour.id,
      none: () => (hasFaded ? "None has faded yet." : "Nobody knows anything about anybody."),
      size: PAGE,
      mayChange: !hasFaded,
      row,
    }),
  );
  return {
    element: el("div", {}, el("h3", {}, "Going round"), current.element, el("h3", {}, "Faded"), faded.element),
    refresh: () => Promise.all([current.refresh(), faded.refresh()]),
  };
}

/** @param {Show} show @param {number} fact */
export function openRumour(show, fact) {
  return openWhenLoaded(
    Promise.all([getTold(show, `rumours/${fact}`, { tick: show.player.place?.frame.tick }), mentionsOf([fact])]),
    ([rumour, mentions]) => [
      rumour.true ? "A true story" : "A lie",
      el("p", { class: "lead" }, ...withNames(show, `${rumour.claim}.`)),
      el("p", { class: "mentions" }, ...mentionButtons(show, { threads: mentions[fact]?.threads }, true)),
      ...familyTree(show, rumour),
    ],
  );
}

/** @param {Show} show @param {Rumour} rumour */
function familyTree(show, rumour) {
  /** @param {Telling[]} tellings @returns {HTMLElement} */
  function branch(tellings) {
    const node = (/** @type {Telling} */ { event, time, resident, name, words, hops, told }) => {
      const heard = el(
        "p",
        {},
        el("b", {}, ...withNames(show, name)),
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
  return [
    branch(rumour.tree),
    rumour.consequences.length > 0 && el("h3", {}, "What came of it"),
    el("ul", { class: "events" }, ...rumour.consequences.map((event) => eventRow(show, event))),
  ];
}
