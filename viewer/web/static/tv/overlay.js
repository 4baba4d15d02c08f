// What is written over the picture: clock, backend, caption, scene card, threads, cast and ticker.

import { button, el, fill, show } from "../dom.js";
import { STYLE } from "../house-style.js";
import { portrait } from "./atlas.js";
import { createScoreboard } from "./scoreboard.js";
import { createStoryLayer } from "./story.js";

/** @import {Frame, Item, Status} from "../types.js" */
/** @typedef {{onResident?: (id: string) => void, onThread?: (id: number) => void, onLine?: (event: number) => void}} Links */

const MESSAGE_MS = 1000 * STYLE.message_seconds;
const CAST_SHOWN = 14;

/** @param {Links} links */
export function createOverlay(links) {
  const [time, day, label, spending] = [el("b", { id: "clock" }), el("span"), el("b", { id: "model" }), el("span")];
  const notes = { lost: note("lost"), banner: note("banner"), offer: note("offer"), message: note("message") };
  const [caption, byline, card] = [
    el("p", { id: "caption" }),
    el("span", { class: "byline" }),
    el("div", { id: "card" }),
  ];
  const [threads, cast, ticker] = [el("div", { id: "threads", class: "plate" }), el("div", { id: "cast" }), el("span")];
  const [air, tickerLabel, starFace] = [el("i", { id: "air" }), el("b"), el("div", { class: "face" })];
  const clockBox = el("div", { class: "plate clock" }, el("div", {}, air, time), day);
  const backendBox = el("div", { class: "plate backend", hidden: "" }, label, spending);
  const notices = el("div", { id: "notices", role: "status" }, ...Object.values(notes));
  const lowerThird = el("div", { id: "lower-third", "aria-live": "polite" }, starFace, el("div", {}, byline, caption));
  const tickerBox = el("div", { id: "ticker" }, tickerLabel, el("div", {}, ticker));
  const game = createScoreboard((id) => links.onResident?.(id));
  const story = createStoryLayer();
  const top = el(
    "div",
    { class: "top" },
    el("div", {}, clockBox, game.board, story.stakes, card),
    notices,
    el("div", { class: "right" }, backendBox, game.charts, threads),
  );
  const shown = { cast: "", threads: "", card: "", star: "" };
  let ownMessageUntil = 0;
  /** @type {Status | null} */
  let status = null;

  function showMessage() {
    if (performance.now() >= ownMessageUntil) show(notes.message, status?.message ?? status?.hint);
  }

  return {
    element: el(
      "div",
      { class: "overlay" },
      top,
      game.deal,
      story.insert,
      el("div", { class: "bottom" }, lowerThird, cast),
      tickerBox,
      game.closing,
    ),
    /** Names and bubbles keep off these. */
    solid: [
      clockBox,
      backendBox,
      notices,
      threads,
      lowerThird,
      cast,
      tickerBox,
      card,
      game.board,
      game.charts,
      game.deal,
      story.stakes,
      story.insert,
    ],
    showStory: story.update,
    showGame: game.update,

    /** @param {Frame} frame @param {import("./atlas.js").Atlas | null} atlas @param {Item[]} reel */
    setFrame(frame, atlas, [highlight, ...later]) {
      const [dayNumber, clock] = frame.time.split(", ");
      show(time, clock);
      show(day, `${frame.weekday.slice(0, 3)} · ${dayNumber}`);
      const star = frame.figures.find((figure) => figure.id === frame.shot.subjects[0]);
      const author = frame.narration?.by === "model" ? " · narrated by the model" : "";
      const heading = `${star ? `${star.name}, ${star.doing}` : frame.town}${author}`;
      show(byline, highlight ? `Highlights · ${later.length ? `${later.length} more` : "the last"}` : heading);
      show(caption, highlight?.headline ?? frame.narration?.text);
      const pictured = (atlas && (highlight ? highlight.residents[0] : frame.shot.subjects[0])) || "";
      if (shown.star !== (shown.star = pictured)) fill(starFace, pictured && portrait(atlas, pictured));
      lowerThird.title = frame.shot.reasons.length ? `Why them: ${frame.shot.reasons.join(" ")}` : "";
      // Until the first paper is out, it runs the open questions.
      const news = frame.headlines.length ? frame.headlines : frame.threads.map(({ question }) => question);
      show(tickerLabel, frame.headlines.length ? "Chronicle" : "Coming up");
      show(ticker, news.join("   ◆   "));
      tickerBox.hidden = !news.length;

      if (shown.card !== (shown.card = `${frame.tick}`)) {
        fill(card, frame.card && el("div", {}, el("b", {}, frame.card.title), el("span", {}, frame.card.subtitle)));
      }
      // Those about someone in the shot come first. A wide shot has less room to spare, and gets fewer.
      const open = frame.threads
        .map((thread) => ({ ...thread, lit: thread.cast.some((id) => frame.shot.subjects.includes(id)) }))
        .sort((a, b) => Number(b.lit) - Number(a.lit))
        .slice(0, frame.camera.width ? STYLE.most_questions : STYLE.most_questions_in_a_wide_shot);
      if (shown.threads !== (shown.threads = JSON.stringify(open))) {
        const row = (/** @type {typeof open[0]} */ { id, title, question, lit }) =>
          button(question, () => links.onThread?.(id), { "data-key": `${id}`, title, class: lit ? "lit" : "" });
        fill(threads, open.length > 0 && el("small", {}, "Open questions"), ...open.map(row));
      }
      const crowd = frame.figures.length > CAST_SHOWN;
      const inShot = (/** @type {{id: string}} */ { id }) => Number(frame.shot.subjects.includes(id));
      const figures = crowd
        ? frame.figures.toSorted((a, b) => inShot(b) - inShot(a)).slice(0, CAST_SHOWN)
        : frame.figures;
      if (atlas && shown.cast !== (shown.cast = JSON.stringify([atlas.manifest.ground, figures.map(({ id }) => id)]))) {
        const face = (/** @type {{id: string, name: string}} */ { id, name }) =>
          button(portrait(atlas, id), () => links.onResident?.(id), { "data-key": id, "aria-label": name });
        fill(cast, ...figures.map(face));
      }
      for (const [index, figure] of figures.entries()) {
        const seat = cast.children[index];
        seat?.setAttribute("title", `${figure.name}, ${figure.doing}`);
        seat?.classList.toggle("in-shot", inShot(figure) > 0);
        seat?.classList.toggle("asleep", figure.alert === "sleep");
      }
    },

    forgetPortraits() {
      shown.cast = shown.star = "";
      game.forget();
    },

    /** @param {string} state Such as "Live". */
    setAir(state) {
      if (air.textContent === state) return;
      [air.textContent, air.className] = [state, state.toLowerCase()];
    },

    /** @param {Status} latest */
    setStatus(latest) {
      status = latest;
      backendBox.hidden = false;
      backendBox.classList.toggle("offline", latest.backend === "offline");
      show(label, latest.label);
      const thinkers = latest.model ? latest.thinking : [];
      for (const seat of cast.children) {
        seat.classList.toggle("thinking", thinkers.includes(seat.getAttribute("data-key") ?? ""));
      }
      const usage =
        latest.calls &&
        `${latest.calls} calls · ${Math.round(latest.tokens / 1000)}k tokens · $${latest.cost.toFixed(2)}`;
      const thinking = thinkers.length && `${thinkers.length} thinking`;
      show(spending, [thinking, usage, latest.allowance, latest.device].filter(Boolean).join("\n"));
      show(notes.banner, latest.banner);
      show(notes.offer, latest.download ?? (latest.offer && `Press Y to download ${latest.offer}.`));
      showMessage();
    },

    /** @param {boolean} connected */
    setConnected: (connected) => show(notes.lost, !connected && "The town cannot be reached. Reconnecting…"),

    /** @param {string} message */
    say(message) {
      show(notes.message, message);
      ownMessageUntil = performance.now() + MESSAGE_MS;
      setTimeout(showMessage, MESSAGE_MS + 10);
    },
  };
}

/** @param {string} id */
function note(id) {
  return el("p", { id, hidden: "" });
}
