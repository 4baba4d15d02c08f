// The Chronicle, with its back issues.

import { get } from "../api.js";
import { button, el, fill } from "../dom.js";
import { newspaper } from "./newspaper.js";
import { changeDetector, empty, viewedTick } from "./parts.js";
import { whyButton } from "./why.js";

/** @param {import("./room.js").Show} show */
export function chroniclePanel(show) {
  const [picker, page, changed] = [el("div", { class: "picker" }), el("div"), changeDetector()];
  /** @type {{day: number, edition: string} | null} None for the latest. */
  let wanted = null;

  /** @param {boolean} redraw */
  async function refresh(redraw) {
    const tick = viewedTick(show);
    /** @type {import("../types.js").Edition[][]} */
    const [[latest], ofDay] = await Promise.all([
      get("chronicle", { tick, limit: 1 }),
      wanted ? get("chronicle", { tick, day: wanted.day }) : [],
    ]);
    const edition = ofDay.find((issue) => issue.edition === wanted?.edition) ?? ofDay[0] ?? latest;
    if (!changed([edition, latest?.tick], redraw)) return;
    if (!edition) {
      fill(picker);
      return fill(page, empty("The first edition comes out at seven in the evening."));
    }
    const isEvening = edition.edition === "evening";
    /** @param {string} label @param {typeof wanted} issue @param {boolean} exists */
    const turn = (label, issue, exists) =>
      button(label, () => ((wanted = issue), refresh(true)), { "data-key": label, ...(!exists && { disabled: "" }) });
    const other = isEvening ? "midnight" : "evening";
    fill(
      picker,
      turn("Earlier", { day: edition.day - Number(isEvening), edition: other }, edition.day > 1 || !isEvening),
      turn("Later", { day: edition.day + Number(!isEvening), edition: other }, edition.tick < latest.tick),
      turn("Latest", null, edition.tick < latest.tick),
    );
    fill(
      page,
      newspaper(edition, show.player, show.television.atlas, (event) => whyButton(show, event)),
    );
  }

  return { element: el("div", {}, picker, page), refresh };
}
