// The light and the weather, eased so that dusk does not fall in steps.

import { STYLE } from "../house-style.js";
import { isInside } from "./layout.js";

/** @import {Box, Frame} from "../types.js" */

const PIXELS_A_RAINDROP = 3000;
const { rain_lands_at: LANDS_AT, rain_fall_pixels: FALL, rain_slant: SLANT } = STYLE;
const scatter = (/** @type {number} */ number) => Math.abs(Math.sin(number * 127.1) * 43758.5453) % 1;

export class Sky {
  /** @type {number[]} Darkness, rain, the spotlight and the tint's three channels, each from 0 to 1. */
  levels = [];

  /** @param {Frame} frame @param {boolean} staged @param {number} elapsed Seconds. Infinity cuts. */
  ease({ sky }, staged, elapsed) {
    const tint = [1, 3, 5].map((at) => parseInt(sky.tint.slice(at, at + 2), 16) / 255);
    const share = 1 - Math.exp(-elapsed / STYLE.sky_easing_seconds);
    this.levels = [sky.darkness, Number(sky.rain), Number(staged), ...tint].map((aim, index) => {
      const gap = aim - (this.levels[index] ?? aim);
      return Math.abs(gap) < 0.004 ? aim : aim - gap * (1 - share);
    });
  }

  get darkness() {
    return this.levels[0];
  }

  get spotlight() {
    return this.levels[2];
  }

  get tint() {
    return `rgb(${this.levels.slice(3).map((level) => Math.round(level * 255))})`;
  }

  get isNoon() {
    return !this.darkness && this.levels.slice(3).every((level) => level === 1);
  }

  /**
   * Each drop falls to a point on the screen and splashes there, unless that point is under a roof.
   * @param {CanvasRenderingContext2D} pen @param {import("./camera.js").Camera} camera
   * @param {Box[]} shelters @param {number} seconds
   */
  drawRain(pen, camera, shelters, seconds) {
    const { width, height } = camera;
    pen.beginPath();
    for (let drop = 1; drop < (this.levels[1] * width * height) / PIXELS_A_RAINDROP; drop++) {
      const life = seconds * (1.6 + scatter(drop + 0.5)) + scatter(drop + 0.25);
      const [falls, age] = [Math.floor(life), life % 1];
      const [x, y] = [scatter(drop + falls / 7) * width, scatter(drop * 3 + falls / 3) * height];
      if (isInside(shelters, ...camera.toWorld(x, y))) continue;
      if (age < LANDS_AT) {
        const above = (LANDS_AT - age) * FALL;
        pen.moveTo(x + above * SLANT, y - above);
        pen.lineTo(x + (above + 22) * SLANT, y - above - 22);
      } else {
        const radius = (age - LANDS_AT) * 26;
        pen.moveTo(x + radius, y);
        pen.ellipse(x, y, radius, radius * 0.4, 0, 0, 2 * Math.PI);
      }
    }
    [pen.strokeStyle, pen.lineWidth] = [`${STYLE.colours.rain}99`, 1.2];
    pen.stroke();
  }

  /** @param {CanvasRenderingContext2D} pen @param {import("./camera.js").Camera} camera @param {number} seconds */
  drawSnow(pen, { width, height }, seconds) {
    pen.beginPath();
    for (let flake = 1; flake < (this.levels[1] * width * height) / PIXELS_A_RAINDROP / 2; flake++) {
      const near = 0.7 + 0.6 * scatter(flake + 0.5);
      const fallen = seconds * near * STYLE.snow_pixels_a_second;
      const x = width - ((scatter(flake) * width + fallen * SLANT + 12 * Math.sin(seconds + flake)) % width);
      const y = (scatter(flake * 3) * height + fallen) % height;
      pen.moveTo(x, y);
      pen.arc(x, y, 2.5 * near * near, 0, 2 * Math.PI);
    }
    pen.fillStyle = STYLE.colours.snow;
    pen.fill();
  }
}
