// Where each figure is at a moment of its frame.

/** @import {Figure, Moment, Point} from "../types.js" */
/** @typedef {{figure: Figure, x: number, y: number, pose: string, facing: string}} Placed In world pixels. */

/**
 * @param {Moment} moment
 * @param {number} tile
 * @returns {Placed[]}
 */
export function place({ frame, progress }, tile) {
  return frame.figures.map((figure) => {
    const walking = figure.path.length > 1 && progress < figure.arrives;
    const last = figure.path[figure.path.length - 1];
    const [[x, y], facing] = walking ? along(figure.path, progress / figure.arrives) : [last, figure.facing];
    return { figure, x: x * tile, y: y * tile, pose: walking ? "walk" : figure.pose, facing };
  });
}

/**
 * @param {Point[]} path
 * @param {number} share
 * @returns {[Point, string]}
 */
function along(path, share) {
  const legs = path.slice(1).map(([x, y], index) => [x - path[index][0], y - path[index][1]]);
  let left = share * legs.reduce((sum, leg) => sum + Math.hypot(...leg), 0);
  for (const [index, [across, down]] of legs.entries()) {
    const length = Math.hypot(across, down);
    if (length && left <= length) {
      const sideways = Math.abs(across) >= Math.abs(down) * 0.7;
      const facing = sideways ? (across > 0 ? "right" : "left") : down > 0 ? "front" : "back";
      return [[path[index][0] + (across * left) / length, path[index][1] + (down * left) / length], facing];
    }
    left -= length;
  }
  return [path[path.length - 1], "front"];
}
