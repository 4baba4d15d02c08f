// The virtual M5GO's screen, laid out as hardware/firmware/desk_screen.py lays out the real one.

import { drawFace, glowOf } from "./device-actor.js";

/** @typedef {import("./device-board.js").Board} Board */

export const WIDTH = 320;
export const HEIGHT = 240;
const INK = "#261c2c";
const CREAM = "#fbf1dc";
const RED = "#b83228";
const GREY = "#a89cb4";
const MARGIN = 12;
/** @type {Record<number, number>} */
const ROW_PITCH = { 12: 15, 18: 20, 24: 26 };

/** @type {(pen: CanvasRenderingContext2D, board: Board, beat: number) => void} */
export function drawScreen(pen, board, beat) {
  const { cue, paper, page } = board;
  if (paper && page) {
    drawPage(pen, paper, page);
  } else {
    drawFace(pen, cue.face, beat);
    band(pen, 140, 23, glowOf(cue.face));
    write(pen, cue.name, 160, 143, 18, INK, "center");
    band(pen, 163, 63, INK);
    const top = 165 + (60 - cue.rows.length * ROW_PITCH[cue.size]) / 2;
    cue.rows.forEach((row, at) => write(pen, row, 160, top + at * ROW_PITCH[cue.size], cue.size, CREAM, "center"));
  }
  band(pen, 226, 14, INK);
  const labels = [page ? "< back" : "", board.muted ? "unmute" : "mute", page ? "next >" : paper ? "news >" : ""];
  labels.forEach((label, at) => write(pen, label, 66 + 94 * at, 227, 12, GREY, "center"));
}

/** @type {(pen: CanvasRenderingContext2D, paper: import("./device-board.js").Paper, page: number) => void} */
function drawPage(pen, paper, page) {
  band(pen, 0, 226, CREAM);
  band(pen, 0, 30, INK);
  pen.fillRect(MARGIN, 50, WIDTH - 2 * MARGIN, 2);
  write(pen, paper.title, 160, 7, 18, CREAM, "center");
  write(pen, paper.dateline, MARGIN, 34, 12, INK, "left");
  write(pen, `${page} of ${paper.pages}`, 284, 34, 12, INK, "center");
  let bottom = 0;
  for (const { top, size, isHeadline, rows } of paper.blocks.filter((block) => block.page === page)) {
    rows.forEach((row, at) =>
      write(pen, row, MARGIN, top + at * ROW_PITCH[size], size, isHeadline ? RED : INK, "left"),
    );
    bottom = Math.max(bottom, top + rows.length * ROW_PITCH[size]);
  }
  if (bottom < 200) drawTailpiece(pen, Math.floor((bottom + 226) / 2));
}

/** @type {(pen: CanvasRenderingContext2D, y: number) => void} */
function drawTailpiece(pen, y) {
  pen.fillStyle = GREY;
  pen.fillRect(90, y - 0.5, 140, 1);
  for (const x of [142, 160, 178]) {
    const radius = x === 160 ? 6 : 3;
    dot(pen, x, y, radius + 4, CREAM);
    dot(pen, x, y, radius, RED);
  }
}

/** @type {(pen: CanvasRenderingContext2D, x: number, y: number, radius: number, colour: string) => void} */
function dot(pen, x, y, radius, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius + 0.5, 0, 2 * Math.PI);
  pen.fill();
}

/** @type {(pen: CanvasRenderingContext2D, top: number, height: number, colour: string) => void} */
function band(pen, top, height, colour) {
  pen.fillStyle = colour;
  pen.fillRect(0, top, WIDTH, height);
}

/**
 * Draws text. Rows were wrapped for DejaVu Sans, so they are squeezed to fit if a wider font is used.
 * @type {(pen: CanvasRenderingContext2D, text: string, x: number, top: number, size: number, colour: string,
 *   align: CanvasTextAlign) => void}
 */
function write(pen, text, x, top, size, colour, align) {
  pen.font = `${size}px "DejaVu Sans", Verdana, sans-serif`;
  pen.fillStyle = colour;
  pen.textAlign = align;
  pen.fillText(text, x, top + Math.round(size * 0.8), WIDTH - 2 * MARGIN);
}
