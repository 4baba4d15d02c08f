// "Previously on", for a viewer who comes back after hours of the town's time.

import { get } from "../api.js";
import { timeOf } from "../clock.js";
import { button, closeSheet, el, openSheet } from "../dom.js";

const AWAY_MINUTES = 6 * 60;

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
    if (since === null || location.hash || (now - Number(since)) * about.clock.tick_minutes < AWAY_MINUTES) return;
    /** @type {import("../types.js").Item[]} */
    const items = await get("recap", { since }).catch(() => []);
    if (!items.length) return;
    openSheet(
      `Previously on ${about.name}`,
      ...items.map((item) =>
        el(
          "div",
          { class: "recap" },
          el("small", {}, timeOf(about.clock, item.tick)),
          el("h3", {}, item.headline),
          el("p", {}, item.text),
        ),
      ),
      button("▶ Watch these moments", () => (closeSheet(), player.playReel(items)), { class: "accent" }),
    );
  }

  document.addEventListener("visibilitychange", noteSeen);
  return noteSeen;
}
