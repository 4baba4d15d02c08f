// Names, bubbles, emotes and floating sums. They are drawn after the lighting, in screen pixels.

import { Layout, offsetsAround } from "./layout.js";

/** @import {Box, Bubble, Moment} from "../types.js" */
/** @import {Atlas} from "./atlas.js" */
/** @typedef {{figure: import("../types.js").Figure, x: number, feet: number, head: number, body: Box}} OnScreen */

const INK = "#2a1c36";
const PAPER = { speech: "#fffaf0", thought: "#ece4fb", phone: "#e3f2ff", chat: "#e2f7d9" };
const KIND = { speech: "", thought: " thinks", phone: ", on the phone", chat: ", in the group" };
const NAME_OFFSETS = offsetsAround(22, 20, 5, 0.4);
const BUBBLE_OFFSETS = offsetsAround(36, 22, 9, 2.2);
/** With people smaller than this, in pixels, only those in the shot are named. */
const TOO_SMALL_TO_NAME = 17;
const MOST_NAMED = 40;

export class Labels {
  /** @type {{box: Box, resident: string, event?: number}[]} What was drawn last, for taps. */ drawn = [];
  /** @type {OnScreen[]} */ people = [];
  #layout = new Layout();

  /**
   * @param {CanvasRenderingContext2D} pen @param {Atlas} atlas @param {import("./camera.js").Camera} camera
   * @param {Moment} moment @param {import("./figures.js").Placed[]} placed
   * @param {{thinking: string[], keptClear: Box[], seconds: number}} extras
   */
  draw(pen, atlas, camera, { frame, progress }, placed, { thinking, keptClear, seconds }) {
    const tall = atlas.manifest.figure_height * camera.zoom;
    this.people = placed.flatMap(({ figure, x: worldX, y }) => {
      const [x, feet] = camera.toScreen(worldX, y);
      const body = { left: x - tall * 0.3, top: feet - tall, width: tall * 0.6, height: tall };
      const visible = x > 0 && x < camera.width && feet > 0 && feet - tall < camera.height;
      return visible ? [{ figure, x, feet, head: feet - tall, body }] : [];
    });
    const byId = new Map(this.people.map((person) => [person.figure.id, person]));
    const inShot = (/** @type {OnScreen} */ person) => frame.shot.subjects.includes(person.figure.id);
    const cast = this.people.filter(inShot).map((person) => person.body);
    const bodies = this.people.slice(0, MOST_NAMED).map((person) => person.body);
    const far = tall < TOO_SMALL_TO_NAME;
    const spoken = frame.bubbles.filter(
      (bubble) => bubble.start <= progress && (progress < bubble.end || bubble.end >= 1),
    );
    this.drawn = [];
    this.#layout.begin(camera.width, camera.height, keptClear);
    pen.textBaseline = "middle";

    for (const { figure, x, head } of this.people) {
      const badge = thinking.includes(figure.id) ? "thinking" : figure.alert;
      const bob = Math.sin(seconds * 3 + x) * 2;
      if (badge) atlas.draw(pen, atlas.manifest.emotes[badge], x + tall * 0.32, head + bob, Math.min(1.1, tall / 55));
    }
    for (const person of this.people.toSorted((a, b) => Number(inShot(b)) - Number(inShot(a))).slice(0, MOST_NAMED)) {
      const asleep = person.figure.alert === "sleep";
      if (inShot(person) || !(far || asleep))
        this.#name(pen, person, person.figure.id === frame.shot.subjects[0], bodies);
    }
    for (const bubble of spoken.toSorted((a, b) => Number(b.featured) - Number(a.featured))) {
      const person = byId.get(bubble.who);
      if (person && (bubble.featured || !(far || camera.width < 600)))
        this.#bubble(pen, bubble, person, camera.width, cast);
    }
    for (const { who, emote, label, start, end } of frame.flourishes) {
      const person = byId.get(who);
      if (!person || progress < start || progress >= end) continue;
      const age = (progress - start) / (end - start);
      pen.globalAlpha = Math.min(1, 4 * (1 - age));
      const y = person.head + tall * 0.35 - age * 22;
      if (emote) atlas.draw(pen, atlas.manifest.emotes[emote], person.x - tall * 0.45, y, Math.min(1.3, tall / 50));
      if (label && !far) floatingSum(pen, label, person.x + tall * 0.3, y + tall * 0.2);
      pen.globalAlpha = 1;
    }
  }

  /** @param {CanvasRenderingContext2D} pen @param {OnScreen} person @param {boolean} isStar @param {Box[]} bodies */
  #name(pen, { figure, x, feet, head, body }, isStar, bodies) {
    pen.font = "600 12px Hind, sans-serif";
    const width = pen.measureText(figure.name).width + 12;
    const wanted = { left: x - width / 2, top: feet + 3, width, height: 17 };
    const [beside, waist] = [(width + body.width) / 2 + 3, (head - feet) / 2 - 8];
    /** @type {[number, number][]} A name that touches its owner cannot be taken for another's. */
    const close = [
      [0, 0],
      [beside, waist],
      [-beside, waist],
      [0, head - feet - 23],
    ];
    const box =
      this.#layout.place(figure.id, wanted, close, bodies) ??
      this.#layout.place(`far ${figure.id}`, wanted, [...close, ...NAME_OFFSETS]);
    if (!box) return;
    this.drawn.push({ box, resident: figure.id });
    pen.fillStyle = pen.strokeStyle = isStar ? "#ffcf5a" : "rgba(29, 20, 40, 0.8)";
    if (box.top > feet + 12 || box.top < head - 24 || Math.abs(box.left + width / 2 - x) > beside + 1) {
      pen.lineWidth = 1;
      pen.stroke(new Path2D(`M${x} ${feet}L${box.left + width / 2} ${box.top + (box.top > feet ? 0 : box.height)}`));
    }
    pen.fill(rounded(box, 8));
    pen.fillStyle = isStar ? INK : "#fff6e4";
    pen.fillText(figure.name, box.left + 6, box.top + 10);
  }

  /**
   * @param {CanvasRenderingContext2D} pen @param {Bubble} bubble @param {OnScreen} person
   * @param {number} screenWidth @param {Box[]} cast
   */
  #bubble(pen, bubble, { figure, x, head }, screenWidth, cast) {
    const kind = /** @type {keyof typeof PAPER} */ (bubble.kind);
    const size = !bubble.featured ? 12.5 : screenWidth < 600 ? 14 : 17;
    const byline = `${figure.name}${KIND[kind]} · ${bubble.by}`;
    pen.font = "600 10.5px Hind, sans-serif";
    const bylineWidth = pen.measureText(byline).width;
    pen.font = `${size}px Hind, sans-serif`;
    const lines = wrap(pen, bubble.text, Math.min(size * 17, screenWidth - 70));
    const width = Math.max(bylineWidth, ...lines.map((line) => pen.measureText(line).width)) + 22;
    const height = lines.length * size * 1.25 + 28;
    const wanted = { left: x - width / 2, top: head - height - 14, width, height };
    const key = `bubble ${bubble.event}`;
    const box =
      this.#layout.place(key, wanted, BUBBLE_OFFSETS, cast) ??
      (bubble.featured ? this.#layout.place(key, wanted, BUBBLE_OFFSETS) : null);
    if (!box) return;
    this.drawn.push({ box, resident: figure.id, event: bubble.event });

    const shape = rounded(box, kind === "thought" ? 18 : 11);
    const rootX = Math.max(box.left + 18, Math.min(box.left + width - 18, x));
    const rootY = Math.max(box.top + 6, Math.min(box.top + height - 2, head));
    const tail = new Path2D(kind === "thought" ? "" : `M${rootX - 7} ${rootY}L${x} ${head - 1}L${rootX + 7} ${rootY}z`);
    for (const [share, radius] of kind === "thought"
      ? [
          [0.45, 4],
          [0.9, 2.5],
        ]
      : []) {
      const [dotX, dotY] = [rootX + (x - rootX) * share, rootY + (head - rootY) * share];
      tail.moveTo(dotX + radius, dotY);
      tail.arc(dotX, dotY, radius, 0, 2 * Math.PI);
    }
    [pen.fillStyle, pen.strokeStyle, pen.lineWidth, pen.lineJoin] = [PAPER[kind], "rgba(42, 28, 54, 0.75)", 3, "round"];
    for (const part of [shape, tail]) pen.stroke(part);
    for (const part of [shape, tail]) pen.fill(part);
    pen.fillStyle = INK;
    lines.forEach((line, index) => pen.fillText(line, box.left + 11, box.top + 22 + (index + 0.5) * size * 1.25));
    pen.font = "600 10.5px Hind, sans-serif";
    pen.fillStyle = bubble.by === "model" ? "#17706b" : "#7a5a3c";
    pen.fillText(byline, box.left + 11, box.top + 13);
  }
}

/** @param {Box} box @param {number} radius */
function rounded({ left, top, width, height }, radius) {
  const path = new Path2D();
  path.roundRect(left, top, width, height, radius);
  return path;
}

/** @param {CanvasRenderingContext2D} pen @param {string} sum @param {number} x @param {number} y */
function floatingSum(pen, sum, x, y) {
  [pen.font, pen.strokeStyle, pen.lineWidth, pen.lineJoin] = ["600 15px Hind, sans-serif", INK, 4, "round"];
  pen.fillStyle = sum.startsWith("+") ? "#a6f08a" : "#ffb09a";
  pen.strokeText(sum, x, y);
  pen.fillText(sum, x, y);
}

/** A word too long for a line is broken. @param {CanvasRenderingContext2D} pen @param {string} text @param {number} width */
function wrap(pen, text, width) {
  const lines = [""];
  for (const word of text.match(/\S{1,22}\s*/gu) ?? []) {
    const longer = lines[lines.length - 1] + word;
    if (pen.measureText(longer.trimEnd()).width > width && longer !== word) lines.push(word);
    else lines[lines.length - 1] = longer;
  }
  return lines.map((line) => line.trimEnd());
}
