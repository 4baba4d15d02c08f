// Pieces that several panels use.

import { get } from "../api.js";
import { timeOf } from "../clock.js";
import { el } from "../dom.js";
import { portrait } from "../tv/atlas.js";
import { watchButton, whyButton } from "./why.js";

/** @import {TownEvent} from "../types.js" */
/** @import {Show} from "./room.js" */

/** Makes a test of whether data differs from the last that it was given, so that a panel is not rebuilt under a reader. */
export function changeDetector() {
  let last = "";
  return (/** @type {unknown} */ data, redraw = false) => last !== (last = JSON.stringify(data)) || redraw;
}

/** The tick to ask about: none while live, when the server knows best. @param {Show} show */
export function viewedTick({ player }) {
  return player.past?.frame.tick;
}

/**
 * The story as far as the picture has told it.
 * @param {Show} show @param {Record<string, string | number>} query @returns {Promise<TownEvent[]>}
 */
export async function feedSoFar(show, query = {}) {
  /** @type {TownEvent[]} */
  const events = await get("feed", { ...query, tick: viewedTick(show) });
  const { unspoken } = show.player;
  const turnsToCome = events.filter(({ id }) => unspoken.includes(id)).map(({ turn }) => turn);
  return events.filter(({ turn }) => !turnsToCome.includes(turn));
}

/** @param {Show} show @param {string} id */
export function nameOf({ player }, id) {
  return player.frame?.figures.find((figure) => figure.id === id)?.name ?? id;
}

/** @param {string | undefined} by */
export function authorTag(by) {
  return by && el("span", { class: `tag ${by}` }, by);
}

/** @param {Show} show @param {TownEvent} event @param {string} [note] */
export function eventRow(show, event, note) {
  const when = watchButton(show, event.tick, timeOf(show.about.clock, event.tick), `watch ${event.id}`);
  return el(
    "li",
    { class: `event ${event.type === "said" || event.type === "decided" ? "" : "turning-point"}` },
    event.actor ? portrait(show.television.atlas, event.actor) : el("span", { class: "portrait" }),
    el(
      "div",
      {},
      el("p", {}, event.text, event.thought && el("i", {}, ` “${event.thought}”`), note && el("b", {}, ` ${note}`)),
      el("div", { class: "meta" }, when, authorTag(event.by), whyButton(show, event.id)),
    ),
  );
}

/** @param {string} text */
export function empty(text) {
  return el("p", { class: "empty" }, text);
}

/** @param {number} score */
export function signed(score) {
  return `${score >= 0 ? "+" : "−"}${Math.abs(score).toFixed(2)}`;
}
