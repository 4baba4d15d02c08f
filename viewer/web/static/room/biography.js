// Lays out a life in chapters. It asks nothing of the server, so an exported life uses it too.

import { timeOf } from "../clock.js";
import { el } from "../dom.js";
import { portrait } from "../tv/atlas.js";
import { cited } from "./sentences.js";

/**
 * @typedef {{text: string, tick: number, events: number[], is_turning_point: boolean}} Beat
 * @typedef {object} Biography
 * @property {string} id
 * @property {string} name
 * @property {string} description
 * @property {string} gone
 * @property {import("../types.js").Sentence[]} opening
 * @property {{title: string, days: string, paragraphs: import("../types.js").Item[]}[]} chapters
 * @property {Beat[]} cast
 * @property {Beat[]} gained
 * @property {Beat[]} lost
 * @property {Beat[]} still_open
 */

/**
 * Converts a beat of a life or of the season to the form that a reel plays.
 * @param {Beat} beat @param {string} resident @returns {import("../types.js").Item}
 */
export function asStory({ text, tick, events }, resident) {
  return { headline: text, text, tick, events, residents: [resident], by: "template" };
}

/**
 * @param {Biography} life
 * @param {import("../types.js").Clock} clock
 * @param {import("../tv/atlas.js").Atlas | null} atlas
 * @param {(story: import("../types.js").Item) => import("../dom.js").Child[]} links
 * @param {(event: number) => unknown} [explain] Shows why an event happened.
 */
export function biography(life, clock, atlas, links, explain) {
  const paragraph = (/** @type {import("../types.js").Item} */ story) =>
    el(
      "li",
      {},
      ...(story.sentences?.length ? cited(story.sentences, explain) : [story.text]),
      el(
        "div",
        { class: "meta" },
        timeOf(clock, story.tick),
        ...links(story),
        story.by === "model" && "worded by the model",
      ),
    );
  /** @param {string} kicker @param {string} title @param {import("../types.js").Item[]} stories */
  const part = (kicker, title, stories) =>
    stories.length > 0 &&
    el("section", {}, kicker && el("small", {}, kicker), el("h3", {}, title), el("ol", {}, ...stories.map(paragraph)));
  /** @param {string} title @param {Beat[]} beats */
  const list = (title, beats) =>
    part(
      "",
      title,
      beats.map((beat) => asStory(beat, life.id)),
    );
  const heading = el("div", {}, el("h2", {}, life.name), el("p", {}, life.description));
  if (life.gone) heading.append(el("small", {}, life.gone));
  return el(
    "article",
    { class: "biography" },
    el("header", {}, portrait(atlas, life.id), heading),
    el("p", { class: "opening-paragraph" }, ...cited(life.opening, explain)),
    list("The others, as each first appears", life.cast),
    ...life.chapters.map(({ title, days, paragraphs }, index) =>
      part(`Chapter ${index + 1} · ${days}`, title, paragraphs),
    ),
    !life.chapters.length && el("p", {}, "Nothing worth telling has happened yet."),
    list("People gained", life.gained),
    list("People lost", life.lost),
    list("Still open", life.still_open),
  );
}
