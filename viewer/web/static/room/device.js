// The virtual desk device, in step with the picture: fed live, or else shown what it had on in the past.

import { get } from "../api.js";
import { createDevice } from "../device.js";
import { el } from "../dom.js";

/** @param {import("./room.js").Show} show */
export function devicePanel({ player }) {
  const element = el("div");
  const device = createDevice(element);
  const advice = el("p", { class: "empty", hidden: "" }, "For a real M5GO, start with --serial PORT.");
  element.append(advice);
  let shown = { cued: -1, told: -1 };

  async function refresh() {
    const wanted = { cued: player.lastPassed(player.past, "cue_at"), told: player.lastPassed(player.past, "told_at") };
    if (!player.past) {
      shown = { cued: -1, told: -1 };
      return device.showPast(null);
    }
    if (wanted.cued === shown.cued && wanted.told === shown.told) return;
    const cued = await get("device", { tick: wanted.cued });
    const { paper } = wanted.told === wanted.cued ? cued : await get("device", { tick: wanted.told });
    const hasPlayedOn = wanted.cued === shown.cued + 1 && !player.past?.paused;
    if (player.past) device.showPast({ face: cued.face, tune: hasPlayedOn ? cued.tune : null, paper });
    shown = wanted;
  }

  return { ...device, element, refresh, allow: (/** @type {boolean} */ allowed) => (advice.hidden = !allowed) };
}
