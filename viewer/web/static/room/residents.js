// The cast, and one resident's needs, mind, ties and doings.

import { get } from "../api.js";
import { button, el, fill } from "../dom.js";
import { portrait } from "../tv/atlas.js";
import { diaryReader } from "./diary.js";
import { interviewBox } from "./interview.js";
import { castExtras, lifeSections } from "./lives.js";
import { changeDetector, eventRow, viewedTick } from "./parts.js";
import { openRumour } from "./rumours.js";
import { inWords, openTie } from "./ties.js";

/** @import {Tie, TownEvent} from "../types.js" */

const MOST_LISTED = 60;

/** @param {import("./room.js").Show} show */
export function residentsPanel(show) {
  const [diary, interview, changed] = [diaryReader(), interviewBox(show), changeDetector()];
  const [search, cast] = [
    el("input", { type: "search", placeholder: "Find a resident", "aria-label": "Find a resident" }),
    el("div", { class: "cast" }),
  ];
  const extras = castExtras(show);
  const list = el("div", {}, search, cast, extras.element);
  const [summary, soul, ties, knows, doings] = [
    el("div"),
    el("div", { class: "prose" }),
    el("div", { class: "rows" }),
    el("div", { class: "rows" }),
    el("ul", { class: "events" }),
  ];
  const folded = Object.entries({ Soul: soul, Ties: ties, "What they know": knows, "What they did lately": doings });
  const back = button("← Everyone", () => (choose(null), refresh(true), cast.querySelector("button")?.focus()), {
    class: "link",
  });
  const dossier = el(
    "div",
    { id: "dossier", hidden: "" },
    back,
    summary,
    interview.element,
    ...folded.map(([title, body]) => el("details", {}, el("summary", {}, title), body)),
    diary.element,
  );
  /** @type {string | null} */
  let chosen = null;

  /** @param {string | null} id */
  function choose(id) {
    chosen = id;
    show.television.follow(id);
    [list.hidden, dossier.hidden] = [id !== null, id === null];
    fill(summary);
    if (id) for (const part of [diary, interview]) part.choose(id);
  }

  /** @param {boolean} redraw */
  function listCast(redraw) {
    const named = (show.player.frame?.figures ?? []).filter(({ name }) =>
      name.toLowerCase().includes(search.value.toLowerCase()),
    );
    const rows = named.slice(0, MOST_LISTED).map(({ id, name, doing }) => ({ id, name, doing }));
    if (!changed(rows, redraw)) return;
    const card = (/** @type {typeof rows[0]} */ { id, name, doing }) =>
      button(
        [portrait(show.television.atlas, id), el("span", {}, el("b", {}, name), el("small", {}, doing))],
        () => (choose(id), refresh(true), back.focus()),
        { "data-key": id },
      );
    fill(cast, ...rows.map(card));
  }
  search.addEventListener("input", () => listCast(false));

  /** @param {boolean} redraw */
  async function refresh(redraw) {
    const [id, tick] = [chosen, viewedTick(show)];
    if (!id) return Promise.all([listCast(redraw), extras.refresh(redraw)]);
    const [person, events] = await Promise.all([
      get(`agent/${encodeURIComponent(id)}`, { tick }),
      get("feed", { who: id, tick, limit: 15 }),
      diary.refresh(),
    ]);
    if (id !== chosen || !changed([person, events], redraw)) return;
    fill(
      summary,
      el(
        "header",
        {},
        portrait(show.television.atlas, id),
        el("div", {}, el("h2", {}, person.name), el("p", {}, person.doing)),
        el("b", {}, person.money),
      ),
      el(
        "div",
        { class: "needs" },
        ...(person.gauges.length
          ? person.gauges.map(gameGauge)
          : [
              gauge("Hunger", person.hunger, false),
              gauge("Energy", person.energy, true),
              gauge("Mood", person.mood, true),
            ]),
      ),
      ...lifeSections(show, person),
      ...bullets("Promises and debts", person.owes),
      ...bullets("Goals", person.goals),
      ...bullets("Memory", person.memory),
    );
    fill(
      soul,
      ...person.soul
        .split(/\n{2,}/)
        .map((/** @type {string} */ text) =>
          /^#+ [^\n]*$/.test(text) ? el("h3", {}, text.replace(/^#+ /, "")) : el("p", {}, text),
        ),
    );
    const tieRow = (/** @type {Tie} */ tie) =>
      button([el("b", {}, tie.name), el("small", {}, inWords(tie))], () => openTie(show, id, tie.toward), {
        "data-key": tie.toward,
      });
    fill(ties, ...person.ties.map(tieRow));
    fill(
      knows,
      ...person.knows.map((/** @type {[number, string]} */ [fact, text]) =>
        button(text, () => openRumour(show, fact), { "data-key": `${fact}` }),
      ),
    );
    fill(doings, ...events.toReversed().map((/** @type {TownEvent} */ event) => eventRow(show, event)));
  }

  return { element: el("div", {}, list, dossier), refresh, choose, allowInterviews: interview.allow };
}

/** @param {string} name @param {number} level @param {boolean} moreIsBetter */
function gauge(name, level, moreIsBetter) {
  const ranges = moreIsBetter ? { low: "20", high: "45", optimum: "100" } : { low: "55", high: "80", optimum: "0" };
  return el(
    "label",
    {},
    `${name} ${Math.round(level)}`,
    el("meter", { min: "0", max: "100", value: `${level}`, ...ranges }),
  );
}

/** @param {import("../types.js").Gauge} gauge */
function gameGauge({ label, value, most, alarming }) {
  // A meter is red when its value is at the far end from the optimum.
  /** @type {Record<string, string>} */
  const ranges = alarming ? { low: "-0.6", high: "-0.4", optimum: "-1", min: "-1" } : { min: "0" };
  return el("label", {}, `${label} ${value}`, el("meter", { max: `${most}`, value: `${value}`, ...ranges }));
}

/** @param {string} title @param {string[]} notes */
function bullets(title, notes) {
  return notes.length ? [el("h3", {}, title), el("ul", {}, ...notes.map((note) => el("li", {}, note)))] : [];
}
