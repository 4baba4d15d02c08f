// The town's art: the same atlas that the window draws from.

import { el } from "../dom.js";

/** @import {Manifest} from "../types.js" */

export class Atlas {
  /** @param {Manifest} manifest @param {Record<string, HTMLImageElement>} pictures */
  constructor(manifest, pictures) {
    this.manifest = manifest;
    this.pictures = pictures;
  }

  /** @param {CanvasRenderingContext2D} pen @param {string} name @param {number} x @param {number} y */
  draw(pen, name, x, y, zoom = 1) {
    const { sheet, rect, size, anchor } = this.manifest.frames[name];
    const picture = this.pictures[this.manifest.sheets[sheet]];
    pen.drawImage(picture, ...rect, x - anchor[0] * zoom, y - anchor[1] * zoom, size[0] * zoom, size[1] * zoom);
  }

  /** Stretches a whole picture over the world. @param {CanvasRenderingContext2D} pen @param {string} file */
  cover(pen, file) {
    const { left, top, width, height } = this.manifest.bounds;
    pen.drawImage(this.pictures[file], left, top, width, height);
  }
}

/**
 * @param {Manifest} manifest
 * @param {(file: string) => string} addressOf
 */
export async function loadAtlas(manifest, addressOf) {
  const files = [...manifest.sheets, manifest.ground, manifest.light, manifest.bloom];
  const load = (/** @type {string} */ file) =>
    new Promise((resolve, reject) => {
      const picture = Object.assign(new Image(), { onerror: reject, src: addressOf(file) });
      picture.onload = () => resolve([file, picture]);
    });
  return new Atlas(manifest, Object.fromEntries(await Promise.all(files.map(load))));
}

/** The picture at the head of the newspaper, for a theme that has one. @param {Atlas | null} atlas */
export function masthead(atlas) {
  if (!atlas?.manifest.masthead) return null;
  const canvas = el("canvas", { class: "masthead", width: "450", height: "162", "aria-hidden": "true" });
  const pen = canvas.getContext("2d");
  if (pen) atlas.draw(pen, atlas.manifest.masthead, 225, 81, 3);
  return canvas;
}

/** @param {Atlas | null} atlas @param {string} resident */
export function portrait(atlas, resident) {
  const canvas = el("canvas", { class: "portrait", width: "128", height: "128", "aria-hidden": "true" });
  const name = atlas?.manifest.portraits[resident];
  const pen = canvas.getContext("2d");
  if (atlas && name && pen) atlas.draw(pen, name, 64, 64, 128 / atlas.manifest.frames[name].size[0]);
  return canvas;
}
