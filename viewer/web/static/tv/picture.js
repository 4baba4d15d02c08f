// Draws the town and lights it, by the recipe in viewer/art/manifest.py.

/** @import {Piece, Sky} from "../types.js" */
/** @import {Atlas} from "./atlas.js" */
/** @import {Camera} from "./camera.js" */
/** @import {Placed} from "./figures.js" */

const LAYERS = { beneath: 0, sorted: 1, above: 2 };
const LIGHT_DENSITY = 0.5;
const PIXELS_A_RAINDROP = 4500;
const lightLayer = document.createElement("canvas");

/**
 * @param {CanvasRenderingContext2D} pen @param {Atlas} atlas @param {Camera} camera
 * @param {Sky} sky @param {Placed[]} figures @param {number} seconds @param {number} density
 */
export function drawTown(pen, atlas, camera, sky, figures, seconds, density) {
  const pieces = gather(atlas, sky, figures, seconds).filter((piece) => isInView(atlas, camera, piece));
  camera.lookThrough(pen, density);
  atlas.cover(pen, atlas.manifest.ground);
  for (const piece of pieces) {
    atlas.draw(pen, piece.frame, piece.x, piece.y);
    if (piece.lit && sky.darkness) {
      pen.globalAlpha = sky.darkness;
      atlas.draw(pen, piece.lit, piece.x, piece.y);
      pen.globalAlpha = 1;
    }
  }
  if (sky.darkness || sky.tint !== "#ffffff") light(pen, atlas, camera, sky, pieces, density);
  pen.setTransform(density, 0, 0, density, 0, 0);
  if (sky.rain) rain(pen, camera, seconds);
}

/** @param {Atlas} atlas @param {Sky} sky @param {Placed[]} figures @param {number} seconds @returns {Piece[]} */
function gather({ manifest }, sky, figures, seconds) {
  const traffic = manifest.movers.map((mover) => ({
    ...mover,
    x: mover.start_x + mover.speed * ((seconds + mover.offset) % mover.period),
  }));
  const people = figures.flatMap(({ figure, x, y, pose, facing }, index) => {
    const frames = manifest.figures[figure.id]?.[pose][facing];
    if (!frames) return [];
    const frame = frames[Math.floor(seconds * manifest.frames_a_second[pose] + index * 0.37) % frames.length];
    return [{ frame, lit: null, glow: manifest.halo, x, y, sort_y: y, layer: "sorted" }];
  });
  const festive = sky.festivals.flatMap((place) => manifest.festivals[place] ?? []);
  const depth = (/** @type {Piece} */ piece) => LAYERS[/** @type {keyof typeof LAYERS} */ (piece.layer)];
  return [...manifest.scenery, ...festive, ...traffic, ...people].sort(
    (a, b) => depth(a) - depth(b) || a.sort_y - b.sort_y,
  );
}

/** @param {Atlas} atlas @param {Camera} camera @param {Piece} piece */
function isInView({ manifest }, camera, piece) {
  const { size, anchor } = manifest.frames[piece.frame];
  const [left, top] = camera.toScreen(piece.x - anchor[0], piece.y - anchor[1]);
  // Its glow reaches further than it does.
  const margin = piece.glow ? 150 * camera.zoom : 0;
  const across = left < camera.width + margin && left + size[0] * camera.zoom > -margin;
  return across && top < camera.height + margin && top + size[1] * camera.zoom > -margin;
}

/**
 * @param {CanvasRenderingContext2D} pen @param {Atlas} atlas @param {Camera} camera
 * @param {Sky} sky @param {Piece[]} pieces @param {number} density
 */
function light(pen, atlas, camera, sky, pieces, density) {
  const [width, height] = [Math.ceil(camera.width * LIGHT_DENSITY), Math.ceil(camera.height * LIGHT_DENSITY)];
  if (lightLayer.width !== width || lightLayer.height !== height) Object.assign(lightLayer, { width, height });
  const lamp = /** @type {CanvasRenderingContext2D} */ (lightLayer.getContext("2d"));
  lamp.save();
  lamp.fillStyle = sky.tint;
  lamp.fillRect(0, 0, width, height);
  if (sky.darkness) {
    lamp.globalAlpha = sky.darkness;
    lamp.fillStyle = atlas.manifest.night;
    lamp.fillRect(0, 0, width, height);
    lamp.globalCompositeOperation = "lighter";
    camera.lookThrough(lamp, LIGHT_DENSITY);
    atlas.cover(lamp, atlas.manifest.light);
    for (const piece of pieces) if (piece.glow) atlas.draw(lamp, piece.glow, piece.x, piece.y);
  }
  lamp.restore();

  pen.save();
  pen.resetTransform();
  pen.globalCompositeOperation = "multiply";
  pen.drawImage(lightLayer, 0, 0, (width * density) / LIGHT_DENSITY, (height * density) / LIGHT_DENSITY);
  if (sky.darkness) {
    pen.globalCompositeOperation = "lighter";
    pen.globalAlpha = sky.darkness;
    camera.lookThrough(pen, density);
    atlas.cover(pen, atlas.manifest.bloom);
  }
  pen.restore();
}

/** @param {CanvasRenderingContext2D} pen @param {Camera} camera @param {number} seconds */
function rain(pen, { width, height }, seconds) {
  const scatter = (/** @type {number} */ number) => Math.abs(Math.sin(number * 127.1) * 43758.5453) % 1;
  pen.beginPath();
  for (let drop = 1; drop < (width * height) / PIXELS_A_RAINDROP; drop++) {
    const life = seconds * (1.6 + scatter(drop + 0.5)) + scatter(drop + 0.25);
    const fall = life % 1;
    const [x, y] = [scatter(drop + Math.floor(life) / 7) * width, scatter(drop * 3 + Math.floor(life) / 3) * height];
    if (fall < 0.7) {
      const above = (0.7 - fall) * 420;
      pen.moveTo(x + above * 0.22, y - above);
      pen.lineTo(x + (above + 20) * 0.22, y - above - 20);
    } else {
      const radius = (fall - 0.7) * 26;
      pen.moveTo(x + radius, y);
      pen.ellipse(x, y, radius, radius * 0.4, 0, 0, 2 * Math.PI);
    }
  }
  pen.strokeStyle = "rgba(222, 234, 255, 0.5)";
  pen.lineWidth = 1.2;
  pen.stroke();
}
