// A game's panels: the leaderboard, the charts, a haggle and the closing screen.

import { button, el, fill, openSheet } from "../dom.js";
import { portrait } from "./atlas.js";

/** @import {Frame, Haggle, Plot, Score, Standing} from "../types.js" */
/** @import {Atlas} from "./atlas.js" */

const MOST_ROWS = 8;
const [PLOT_WIDTH, PLOT_HEIGHT] = [200, 56];

/** @param {(id: string) => void} onResident */
export function createScoreboard(onResident) {
  const [board, charts] = [el("div", { id: "board", class: "plate" }), el("div", { id: "charts", class: "plate" })];
  const [deal, closing] = [el("div", { id: "haggle", class: "plate" }), el("div", { id: "closing" })];
  /** @type {Frame | null} */ let shown = null;
  let stage = "";

  return {
    board,
    charts,
    deal,
    closing,
    forget: () => (shown = null),

    /**
     * Updates the panels. Nothing is shown before its time in the frame.
     * @param {Frame} frame @param {number} progress @param {Atlas | null} atlas
     */
    update(frame, progress, atlas) {
      const { score, haggle } = frame;
      const [settled, over] = [score, frame.closing].map((part) => !!part && progress >= part.at);
      const rounds = haggle ? [...haggle.bids, haggle].filter(({ at }) => progress >= at).length : 0;
      if (shown === frame && stage === `${[settled, over, rounds]}`) return;
      [shown, stage] = [frame, `${[settled, over, rounds]}`];
      const rows = (/** @type {Standing[]} */ standings) =>
        score ? standings.map((standing) => row(standing, score, atlas, onResident)) : [];
      const standings = (settled ? score?.after : score?.before) ?? [];
      const openAll = () => openSheet("The race", el("div", { class: "race" }, ...inFull()));
      const inFull = () => [el("div", {}, ...rows(standings)), el("div", {}, ...(score?.plots.map(plot) ?? []))];
      fill(
        board,
        score &&
          button([el("small", {}, score.heading), el("small", {}, `Goal ${score.goal}`)], openAll, {
            class: "heading",
            "data-key": "race",
            title: "The whole table, and the charts",
          }),
        ...rows(standings.slice(0, MOST_ROWS)),
        !!score?.notice && el("p", {}, score.notice),
      );
      fill(charts, ...(score?.plots.map(plot) ?? []));
      fill(deal, ...(haggle && rounds ? cards(haggle, rounds) : []));
      const end = over && frame.closing;
      const words = end && el("div", {}, el("h2", {}, end.title), el("p", {}, end.text));
      const header = end && el("header", {}, end.winner && portrait(atlas, end.winner), words);
      fill(closing, header && el("section", {}, header, score && el("div", { class: "race" }, ...inFull())));
    },
  };
}

/** @param {Standing} standing @param {Score} score @param {Atlas | null} atlas @param {(id: string) => void} onResident */
function row({ id, name, role, score: points, status, gauges, conditions, goods, note }, score, atlas, onResident) {
  const dead = status === "dead";
  const troubles = [...conditions, note].filter(Boolean).join(", ");
  const stock = Object.entries(goods).map(([item, count]) => `${count} ${item}`);
  const meters = gauges.map(({ label, value, most, alarming }) =>
    bar(value / most, alarming ? "gauge alarming" : "gauge", `${label} ${value} of ${most}`),
  );
  const details = el(
    "div",
    {},
    el("div", { class: "who" }, el("b", {}, name), el("small", {}, role), !dead && el("strong", {}, `${points}`)),
    !dead && bar(points / score.goal, "progress", `${points} of ${score.goal}`),
    el(
      "div",
      { class: "state" },
      ...meters,
      el(
        "small",
        { class: troubles && !dead ? "trouble" : "" },
        dead ? `died of ${note}` : troubles || stock.join(", "),
      ),
    ),
  );
  const element = button([portrait(atlas, id), details], () => onResident(id), {
    class: `standing ${status}`,
    "data-key": id,
    ...(dead && { disabled: "" }),
  });
  element.style.setProperty("--own", score.inks[id] ?? "");
  return element;
}

/** @param {number} share @param {string} kind @param {string} title */
function bar(share, kind, title) {
  const element = el("i", { class: `bar ${kind}`, role: "img", "aria-label": title, title });
  element.style.setProperty("--share", `${Math.round(100 * Math.min(1, share))}%`);
  return element;
}

/** @param {Plot} chart */
function plot({ title, first, last, top, legend, lines }) {
  const latest = (/** @type {Plot["lines"][0]} */ { label, points }) => `${label} ${points[points.length - 1][1]}`;
  const picture = svg("svg", {
    viewBox: `0 0 ${PLOT_WIDTH} ${PLOT_HEIGHT}`,
    role: "img",
    "aria-label": `${title}: ${lines.map(latest).join(", ") || "nothing yet"}`,
  });
  for (const { ink, points } of lines) {
    const spots = points.map(([x, y]) => [((x - first) / (last - first)) * PLOT_WIDTH, (1 - y / top) * PLOT_HEIGHT]);
    const [cx, cy] = spots[spots.length - 1].map(String);
    picture.append(
      svg("polyline", { points: spots.join(" "), stroke: ink }),
      svg("circle", { cx, cy, r: "2.2", fill: ink }),
    );
  }
  const key = (/** @type {Plot["lines"][0]} */ series) => {
    const element = el("small", {}, latest(series));
    element.style.color = series.ink;
    return element;
  };
  const axis = el("div", { class: "axis" }, el("small", {}, `${Math.round(top)}`), el("small", {}, "0"));
  return el(
    "figure",
    { class: "plot" },
    el("figcaption", {}, el("small", {}, title), el("small", {}, `turns ${first} to ${last}`)),
    el("div", { class: "area" }, axis, picture),
    legend && el("div", { class: "legend" }, ...lines.map(key)),
  );
}

/** @param {string} tag @param {Record<string, string>} attributes */
function svg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/** A card for each round, turned over as its price is named. @param {Haggle} haggle @param {number} turned */
function cards({ title, rounds, bids, agreed }, turned) {
  const card = (/** @type {string} */ kind, /** @type {string} */ above, price = "") =>
    el("li", { class: kind }, above && el("small", {}, above), price && el("b", {}, price));
  const named = bids.slice(0, turned);
  const ofRound = (/** @type {unknown} */ _, /** @type {number} */ index) => {
    const bid = named[index];
    if (!bid) return card("", `Round ${index + 1}`);
    return bid.selling ? card("asks", `${bid.name} asks`, bid.price) : card("offers", `${bid.name} offers`, bid.price);
  };
  const outcome = agreed ? card("deal", "Deal", bids[bids.length - 1].price) : card("no-deal", "", "No deal");
  const last = turned > bids.length ? outcome : card("", "", "?");
  return [el("b", {}, title), el("ol", {}, ...Array.from({ length: rounds }, ofRound), last)];
}
