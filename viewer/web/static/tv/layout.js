// Finds each name and bubble a place on the screen where it covers no other.

/** @import {Box} from "../types.js" */

const GAP = 2;

export class Layout {
  /** @type {Box[]} */ taken = [];
  /** @type {Map<string, number>} The offset that each label had last time. Keeping it stops labels from jittering. */
  #last = new Map();
  /** @type {Map<string, number>} */ #chosen = new Map();
  #width = 0;
  #height = 0;

  /** @param {number} width @param {number} height @param {Box[]} keptClear */
  begin(width, height, keptClear) {
    [this.#width, this.#height, this.taken] = [width, height, [...keptClear]];
    [this.#last, this.#chosen] = [this.#chosen, new Map()];
  }

  /**
   * Places a box at the first of its offsets that is free, moved onto the screen if need be. Null if none is free.
   * @param {string} key @param {Box} wanted @param {[number, number][]} offsets @param {Box[]} avoid
   */
  place(key, wanted, offsets, avoid = []) {
    for (const index of [0, this.#last.get(key) ?? 0, ...offsets.keys()]) {
      const [across, down] = offsets[index] ?? offsets[0];
      const left = Math.max(GAP, Math.min(this.#width - wanted.width - GAP, wanted.left + across));
      const top = Math.max(GAP, Math.min(this.#height - wanted.height - GAP, wanted.top + down));
      const box = { ...wanted, left, top };
      if (!this.taken.some((other) => overlap(box, other)) && !avoid.some((other) => overlap(box, other))) {
        this.#chosen.set(key, index);
        this.taken.push(box);
        return box;
      }
    }
    return null;
  }
}

/**
 * A grid of offsets, the nearest first. `downwards` is how much more a move down counts than a move up.
 * @param {number} across @param {number} down @param {number} reach @param {number} downwards
 * @returns {[number, number][]}
 */
export function offsetsAround(across, down, reach, downwards) {
  const steps = Array.from({ length: 2 * reach + 1 }, (_, index) => index - reach);
  const cost = (/** @type {number[]} */ [x, y]) => Math.hypot(x, y > 0 ? y * downwards : y);
  const grid = steps.flatMap((x) => steps.map((y) => /** @type {[number, number]} */ ([x * across, y * down])));
  return grid.sort((a, b) => cost(a) - cost(b));
}

/** @param {Box[]} boxes @param {number} x @param {number} y */
export function isInside(boxes, x, y) {
  return boxes.some(({ left, top, width, height }) => left <= x && x <= left + width && top <= y && y <= top + height);
}

/** @param {Box} a @param {Box} b */
function overlap(a, b) {
  const across = a.left < b.left + b.width + GAP && b.left < a.left + a.width + GAP;
  return across && a.top < b.top + b.height + GAP && b.top < a.top + a.height + GAP;
}
