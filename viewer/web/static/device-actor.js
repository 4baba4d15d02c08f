// Draws the firmware's faces on a canvas. hardware/firmware/desk_faces.txt explains the steps.

import { PARTS } from "./device-faces.js";

const CENTRE_X = 160;
const CENTRE_Y = 70;

/**
 * A face's own colour, for its name plate and the LEDs.
 * @param {string} face
 */
export function glowOf(face) {
  return `#${PARTS[face].split("let glow ")[1].slice(0, 6)}`;
}

/**
 * Which beat of a face's loop is showing after `ms` milliseconds.
 * @param {string} face
 * @param {number} ms
 */
export function beatAt(face, ms) {
  const waits = [...PARTS[face].matchAll(/wait (\d+)/g)].map((wait) => Number(wait[1]));
  let left = ms % waits.reduce((sum, wait) => sum + wait);
  return waits.findIndex((wait) => (left -= wait) < 0);
}

/**
 * Paints every beat up to this one, since each is drawn over the last.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} face
 * @param {number} beat
 */
export function drawFace(pen, face, beat) {
  /** @type {Record<string, string>} */
  const colours = {};

  /** @param {string} steps */
  function run(steps) {
    for (const step of steps.split(";")) {
      const [shape, name, ...rest] = step.split(" ");
      const numbers = rest.map(Number);
      if (shape === "let") colours[name] = `#${rest[0]}`;
      else if (shape === "use") place(name, numbers[0], numbers[1], 1);
      else if (shape === "pair") for (const flip of [1, -1]) place(name, flip * numbers[0], numbers[1], flip);
      else if (rest.length) paint(pen, shape, colours[name], numbers);
    }
  }

  /** @type {(part: string, x: number, y: number, flip: number) => void} */
  function place(part, x, y, flip) {
    pen.save();
    pen.transform(flip, 0, 0, 1, x, y);
    run(PARTS[part]);
    pen.restore();
  }

  pen.save();
  // The board's coordinates name the middle of a pixel.
  pen.translate(CENTRE_X + 0.5, CENTRE_Y + 0.5);
  run(PARTS.colours);
  for (const steps of PARTS[face].split(/wait \d+/).slice(0, beat + 1)) run(steps);
  pen.restore();
}

/** @type {(pen: CanvasRenderingContext2D, shape: string, colour: string, n: number[]) => void} */
function paint(pen, shape, colour, n) {
  pen.fillStyle = pen.strokeStyle = colour;
  pen.beginPath();
  if (shape === "line" || shape === "curve") {
    pen.lineWidth = 2 * n[0] + 1;
    pen.lineCap = "round";
    pen.moveTo(n[1], n[2]);
    if (shape === "line") pen.lineTo(n[3], n[4]);
    else pen.quadraticCurveTo(n[3], n[4], n[5], n[6]);
    pen.stroke();
    return;
  }
  if (shape === "box") pen.roundRect(n[0] - 0.5, n[1] - 0.5, n[2], n[3], n[4]);
  else if (shape === "oval") pen.ellipse(n[0], n[1], n[2] + 0.5, n[3] + 0.5, 0, 0, 2 * Math.PI);
  else for (const corner of [0, 2, 4]) pen.lineTo(n[corner], n[corner + 1]);
  pen.fill();
}
