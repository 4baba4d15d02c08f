// The Chronicle, with its back issues.

import { get } from "../api.js";
import { button, el, fill } from "../dom.js";
import { newspaper } from "./newspaper.js";
import { changeDetector, empty, viewedTick } from "./parts.js";
import { whyButton } from "./why.js";

/** @param {import("./room.js").Show} show */
export function chroniclePanel(show) {
  const [picker, page, changed] = [el("div", { class: "picker" }), el("div"), changeDetector()];
  /** @type {number | null} The tick of the issue that is open. None for the latest. */
  let wanted = null;
  /** @type {number[]} Those that were passed on the way back to it. */
  let later = [];

  /** @param {boolean} redraw */
  async function refresh(redraw) {
    const tick = Math.min(wanted ?? Infinity, viewedTick(show) ?? show.player.lastTick);
    /** @type {import("../types.js").Edition[]} */
    const [edition, earlier] = await get("chronicle", { tick, limit: 2 });
    if (!changed([edition, wanted], redraw)) return;
    if (!edition) {
      fill(picker);
      return fill(page, empty("The first edition is not out yet."));
    }
    /** @param {string} label @param {() => unknown} leaf @param {boolean} exists */
    const turn = (label, leaf, exists) =>
      button(label, () => (leaf(), refresh(true)), { "data-key": label, ...(!exists && { disabled: "" }) });
    fill(
      picker,
      turn("Earlier", () => ([wanted, later] = [earlier.tick, [edition.tick, ...later]]), !!earlier),
      turn("Later", () => ([wanted, later] = [later.length > 1 ? later[0] : null, later.slice(1)]), wanted !== null),
      turn("Latest", () => ([wanted, later] = [null, []]), wanted !== null),
    );
    fill(
      page,
      newspaper(edition, show.player, show.television.atlas, (event) => whyButton(show, event)),
    );
  }

  return { element: el("div", {}, picker, page), refresh };
}
