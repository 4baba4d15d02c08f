// What is written over the picture: clock, backend, caption, scene card, threads, cast and ticker.

import { button, el, fill, show } from "../dom.js";
import { portrait } from "./atlas.js";

/** @import {Frame, Item, Status} from "../types.js" */
/** @typedef {{onResident?: (id: string) => void, onThread?: (id: number) => void, onLine?: (event: number) => void}} Links */

const MESSAGE_MS = 7000;
const THREADS_SHOWN = 3;
const CAST_SHOWN = 14;

/** @param {Links} links */
export function createOverlay(links) {
  const [time, day, label, meter] = [el("b", { id: "clock" }), el("span"), el("b", { id: "model" }), el("span")];
  const notes = { lost: note("lost"), banner: note("banner"), offer: note("offer"), message: note("message") };
  const [caption, byline, card] = [
    el("p", { id: "caption" }),
    el("span", { class: "byline" }),
    el("div", { id: "card" }),
  ];
  const [threads, cast, ticker] = [el("div", { id: "threads" }), el("div", { id: "cast" }), el("span")];
  const clockBox = el("div", { class: "plate clock" }, time, day);
  const backendBox = el("div", { class: "plate backend", hidden: "" }, label, meter);
  const notices = el("div", { id: "notices", role: "status" }, ...Object.values(notes));
  const lowerThird = el("div", { id: "lower-third", "aria-live": "polite" }, byline, caption);
  const tickerBox = el("div", { id: "ticker" }, el("b", {}, "Chronicle"), el("div", {}, ticker));
  const top = el(
    "div",
    { class: "top" },
    el("div", {}, clockBox, card),
    notices,
    el("div", { class: "right" }, backendBox, threads),
  );
  const shown = { cast: "", threads: "", card: "" };
  let ownMessageUntil = 0;
  /** @type {Status | null} */
  let status = null;

  function showMessage() {
    if (performance.now() >= ownMessageUntil) show(notes.message, status?.message ?? status?.hint);
  }

  return {
    element: el("div", { class: "overlay" }, top, el("div", { class: "bottom" }, lowerThird, cast), tickerBox),
    /** Names and bubbles keep off these. */
    solid: [clockBox, backendBox, notices, threads, lowerThird, cast, tickerBox, card],

    /** @param {Frame} frame @param {import("./atlas.js").Atlas | null} atlas @param {Item | undefined} highlight */
    setFrame(frame, atlas, highlight) {
      const [dayNumber, clock] = frame.time.split(", ");
      show(time, clock);
      show(day, `${frame.weekday} · ${dayNumber}`);
      const star = frame.figures.find((figure) => figure.id === frame.shot.subjects[0]);
      const author = frame.narration?.by === "model" ? "narrated by the model" : "from a template";
      show(byline, highlight ? "Highlights" : `${star ? `${star.name}, ${star.doing}` : frame.town} · ${author}`);
      show(caption, highlight?.headline ?? frame.narration?.text);
      lowerThird.title = frame.shot.reasons.length ? `Why them: ${frame.shot.reasons.join(" ")}` : "";
      show(ticker, frame.headlines.join("   ◆   "));
      tickerBox.hidden = !frame.headlines.length;

      if (shown.card !== (shown.card = `${frame.tick}`)) {
        fill(card, frame.card && el("div", {}, el("b", {}, frame.card.title), el("span", {}, frame.card.subtitle)));
      }
      const open = frame.threads.slice(0, THREADS_SHOWN);
      if (shown.threads !== (shown.threads = JSON.stringify(open))) {
        const row = (/** @type {typeof open[0]} */ { id, title, question }) =>
          button([el("small", {}, title), question], () => links.onThread?.(id), { "data-key": `${id}` });
        fill(threads, ...open.map(row));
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
        cast.children[index]?.setAttribute("title", `${figure.name}, ${figure.doing}`);
        cast.children[index]?.setAttribute(
          "class",
          inShot(figure) ? "in-shot" : figure.alert === "sleep" ? "asleep" : "",
        );
      }
    },

    forgetPortraits: () => (shown.cast = ""),

    /** @param {Status} latest */
    setStatus(latest) {
      status = latest;
      backendBox.hidden = false;
      backendBox.classList.toggle("offline", latest.backend === "offline");
      show(label, `${latest.paused ? "Paused · " : ""}${latest.label}`);
      const usage =
        latest.calls &&
        `${latest.calls} calls · ${Math.round(latest.tokens / 1000)}k tokens · $${latest.cost.toFixed(2)}`;
      const thinking = latest.thinking.length && `${latest.thinking.length} thinking`;
      show(meter, [thinking, usage, latest.allowance, latest.device].filter(Boolean).join("\n"));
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
