// "Previously on", for a viewer who comes back after hours of the town's time.

import { get } from "../api.js";
import { timeOf } from "../clock.js";
import { button, closeSheet, el, openSheet } from "../dom.js";
import { STYLE } from "../house-style.js";

/**
 * Returns what to call whenever the picture moves on.
 * @param {import("../player.js").Player} player
 * @param {import("./room.js").Show["about"]} about
 */
export function watchForAbsence(player, about) {
  const key = `last seen in ${about.name}`;

  async function noteSeen() {
    if (document.hidden || !player.live) return;
    const [since, now] = [localStorage.getItem(key), player.live.frame.tick];
    localStorage.setItem(key, String(now));
    if (
      since === null ||
      location.hash ||
      (now - Number(since)) * about.clock.tick_minutes < STYLE.minutes_away_for_a_recap
    )
      return;
    await openRecap(player, about, Number(since));
  }

  document.addEventListener("visibilitychange", noteSeen);
  return noteSeen;
}

/**
 * Returns whether there was anything to tell.
 * @param {import("../player.js").Player} player
 * @param {import("./room.js").Show["about"]} about
 * @param {number} since
 */
export async function openRecap(player, about, since) {
  /** @type {import("../types.js").Item[]} */
  const items = await get("recap", { since }).catch(() => []);
  const story = (/** @type {typeof items[0]} */ { tick, headline, text }) =>
    el(
      "div",
      { class: "recap" },
      el("small", {}, timeOf(about.clock, tick)),
      el("h3", {}, headline),
      el("p", {}, text),
    );
  const watch = button("▶ Watch these moments", () => (closeSheet(), player.playReel(items)), { class: "accent" });
  if (items.length) openSheet(`Previously on ${about.name}`, ...items.map(story), watch);
  return items.length > 0;
}
