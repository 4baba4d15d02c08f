// Scrubs through the past. It asks nothing of the town, and no other viewer sees it.

import { timeOf } from "./clock.js";
import { button, el, show } from "./dom.js";

/**
 * @param {import("./player.js").Player} player
 * @param {import("./types.js").Clock} clock
 */
export function createTimeline(player, clock, firstTick = 0) {
  const slider = el("input", {
    id: "timeline",
    type: "range",
    min: String(firstTick),
    step: "1",
    "aria-label": "Time",
  });
  const play = button("", () => player.togglePast(), { id: "play-past" });
  const live = button("Live", () => player.goLive(), { id: "live" });
  const link = el("a", { id: "moment", title: "A link to this moment" });
  let held = false;

  slider.addEventListener("pointerdown", () => (held = true));
  for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => (held = false));
  slider.addEventListener("input", () => {
    show(link, timeOf(clock, slider.valueAsNumber));
    player.goTo(slider.valueAsNumber, held);
  });
  slider.addEventListener("change", () => player.goTo(slider.valueAsNumber));

  function followAddress() {
    const wanted = /^#tick=(\d{1,12})$/.exec(location.hash);
    if (wanted) player.goTo(Math.max(firstTick, Number(wanted[1])), true);
  }
  addEventListener("hashchange", followAddress);
  link.addEventListener("click", () => navigator.clipboard?.writeText(link.href).catch(() => {}));

  function update() {
    const frame = player.frame;
    if (!frame) return;
    if (!held) {
      slider.max = String(player.lastTick);
      slider.value = String(frame.tick);
    }
    slider.setAttribute("aria-valuetext", frame.time);
    show(link, frame.time);
    link.href = `#tick=${frame.tick}`;
    show(play, player.past && (player.past.paused ? "Play" : "Hold"));
    show(live, player.live && (player.past ? "Back to live" : "Live"));
    live.setAttribute("aria-pressed", String(!player.past));
  }

  return { element: el("div", { class: "timeline" }, play, link, slider, live), update, followAddress };
}
