// A virtual M5GO, for those with no board: its case, LED bars and buttons, fed by the lines that a real one gets.

import { beatAt, glowOf } from "./device-actor.js";
import { BREAKING_DRAMA, Board, parse } from "./device-board.js";
import { HEIGHT, WIDTH, drawScreen } from "./device-screen.js";
import { Speaker } from "./device-sound.js";

const SHARPNESS = 3;
const LOOK_MS = 80;
const THROB_MS = 500;
const LEDS_A_SIDE = 5;
const UNLIT = "#4a4852";

/**
 * @param {HTMLElement} container
 */
export function createDevice(container) {
  const live = new Board();
  /** The board that is drawn. While the viewer is in the past, it is not the live one. */
  let board = live;
  const speaker = new Speaker();
  const stillness = matchMedia("(prefers-reduced-motion: reduce)");
  const { canvas, leds, buttons, announcer } = buildCase(container);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
  pen.scale(SHARPNESS, SHARPNESS);
  let isVisible = false;
  let timer = 0;
  let drawn = "";

  const isWatched = () => isVisible && !document.hidden;

  function refresh() {
    board.passTime(!stillness.matches);
    const now = stillness.matches ? 0 : performance.now();
    const { face, drama } = board.cue;
    const beat = board.page ? 0 : beatAt(face, now);
    const isLow = drama >= BREAKING_DRAMA && Math.floor(now / THROB_MS) % 2 === 1;
    const state = [board.describe(), face, drama, beat, isLow, board.muted, board.paper?.dateline].join();
    if (state === drawn) return;
    drawn = state;
    drawScreen(pen, board, beat);
    canvas.setAttribute("aria-label", board.describe());
    buttons.mute.setAttribute("aria-pressed", String(board.muted));
    leds.forEach((led, rank) => light(led, rank < drama ? glowOf(face) : null, isLow));
  }

  function followVisibility() {
    clearInterval(timer);
    if (isWatched()) {
      refresh();
      timer = window.setInterval(refresh, LOOK_MS);
    } else {
      speaker.stop();
    }
  }

  /** @param {1 | -1} step */
  function turn(step) {
    board.turn(step);
    announcer.textContent = board.paper ? board.describe() : "No newspaper has come out yet.";
    refresh();
  }

  buttons.back.addEventListener("click", () => turn(-1));
  buttons.next.addEventListener("click", () => turn(1));
  buttons.mute.addEventListener("click", () => {
    board.muted = !board.muted;
    speaker.stop();
    speaker.wake();
    refresh();
  });
  document.addEventListener("visibilitychange", followVisibility);

  return {
    /** @param {string} message */
    feed(message) {
      const [verb, ...fields] = parse(message);
      const isSeen = isWatched() && board === live;
      if (verb === "tune") {
        if (isSeen && !board.muted) speaker.play(fields);
      } else if (verb !== "open" || isSeen) {
        // A newspaper that came out while the tab was hidden must not cover the face when it is opened.
        live.obey(verb, fields);
      }
    },
    /** @param {{face: string, tune: string | null, paper: string[]} | null} screen None goes back to the live one. */
    showPast(screen) {
      const [muted, page] = [board.muted, board === live ? 0 : board.page];
      board = Object.assign(screen ? new Board() : live, { muted });
      for (const [verb, ...fields] of screen ? [...screen.paper, screen.face].map(parse) : []) board.obey(verb, fields);
      if (screen && page) board.obey("page", [`${page}`]);
      if (screen?.tune && isWatched() && !muted) speaker.play(parse(screen.tune).slice(1));
    },
    /** @param {boolean} visible */
    setVisible(visible) {
      isVisible = visible;
      if (visible) speaker.wake();
      followVisibility();
    },
  };
}

/** @param {HTMLElement} container */
function buildCase(container) {
  const shell = add(container, "div", {
    boxSizing: "border-box",
    display: "grid",
    gridTemplateColumns: "6px minmax(0, 1fr) 6px",
    gap: "5px",
    width: "100%",
    maxWidth: "400px",
    margin: "12px auto",
    padding: "10px 5px",
    borderRadius: "26px",
    background: "linear-gradient(#f4f2ee, #c9c6c4)",
    boxShadow: "0 5px 0 #8f8b90, 0 12px 22px #0006",
  });
  shell.setAttribute("role", "group");
  shell.setAttribute("aria-label", "Virtual M5GO");
  const leftBar = buildBar(shell);
  const glass = add(shell, "div", { padding: "10px 8px 4px", borderRadius: "18px", background: "#0e0d12" });
  const rightBar = buildBar(shell);
  const badge = add(glass, "div", { color: "#9a96a4", font: "600 11px/20px sans-serif", letterSpacing: "3px" });
  badge.style.textAlign = "center";
  badge.textContent = "M5GO";
  const canvas = add(glass, "canvas", { display: "block", width: "100%", height: "auto", borderRadius: "4px" });
  canvas.width = WIDTH * SHARPNESS;
  canvas.height = HEIGHT * SHARPNESS;
  canvas.setAttribute("role", "img");
  const row = add(glass, "div", { display: "flex", justifyContent: "center", gap: "5.4%", padding: "10px 0" });
  const buttons = {
    back: buildButton(row, "A", "previous page"),
    mute: buildButton(row, "B", "mute"),
    next: buildButton(row, "C", "next page"),
  };
  const announcer = add(glass, "div", { width: "1px", height: "1px", overflow: "hidden", clipPath: "inset(50%)" });
  announcer.setAttribute("aria-live", "polite");
  const note = add(container, "p", { margin: "24px auto 0", maxWidth: "400px", textAlign: "center", opacity: "0.8" });
  note.textContent = "A and C turn the Chronicle's pages, and B mutes.";
  return { canvas, buttons, announcer, leds: leftBar.flatMap((led, at) => [led, rightBar[at]]) };
}

/** Builds one LED bar, and returns its lights from the bottom up. @param {HTMLElement} shell */
function buildBar(shell) {
  const bar = add(shell, "div", {
    display: "flex",
    flexDirection: "column-reverse",
    justifyContent: "center",
    gap: "6px",
  });
  return Array.from({ length: LEDS_A_SIDE }, () => {
    const led = add(bar, "div", { height: "30px", borderRadius: "3px", background: UNLIT });
    led.className = "device-led";
    return led;
  });
}

/** @type {(row: HTMLElement, letter: string, job: string) => HTMLButtonElement} */
function buildButton(row, letter, job) {
  const button = add(row, "button", {
    width: "24%",
    minHeight: "44px",
    padding: "0",
    border: "0",
    borderRadius: "10px",
    background: "linear-gradient(#f4f2ee, #d4d1cf)",
    boxShadow: "0 3px 0 #77737b",
    color: "#3d3a44",
    font: "600 15px sans-serif",
    cursor: "pointer",
    outlineOffset: "3px",
    touchAction: "manipulation",
  });
  button.type = "button";
  button.textContent = letter;
  button.setAttribute("aria-label", `${letter}: ${job}`);
  button.addEventListener("pointerdown", () => (button.style.translate = "0 2px"));
  for (const release of ["pointerup", "pointerleave"])
    button.addEventListener(release, () => (button.style.translate = ""));
  return button;
}

/** @type {(led: HTMLElement, colour: string | null, isLow: boolean) => void} */
function light(led, colour, isLow) {
  led.toggleAttribute("data-lit", colour !== null);
  led.style.background = colour ?? UNLIT;
  led.style.boxShadow = colour ? `0 0 0 1px #0005, 0 0 ${isLow ? "4px 1px" : "12px 4px"} ${colour}` : "none";
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {HTMLElement} parent
 * @param {Tag} tag
 * @param {Partial<CSSStyleDeclaration>} style
 */
function add(parent, tag, style) {
  const element = document.createElement(tag);
  Object.assign(element.style, style);
  return parent.appendChild(element);
}
