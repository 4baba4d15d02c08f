// A small force-directed layout: everyone repels, and ties pull by how warm they are.

/** @typedef {{x: number, y: number, vx: number, vy: number, held: boolean}} Body */
/** @typedef {{from: Body, to: Body, length: number}} Spring */

const REPULSION = 2600;
const STIFFNESS = 0.012;
const CENTRING = 0.004;
const DAMPING = 0.8;

/**
 * Moves the bodies one step. Returns whether they are still moving.
 * @param {Body[]} bodies @param {Spring[]} springs
 */
export function step(bodies, springs) {
  /** @param {Body} a @param {Body} b @param {(distance: number) => number} pull */
  function act(a, b, pull) {
    const distance = Math.max(8, Math.hypot(b.x - a.x, b.y - a.y));
    const [x, y] = [b.x - a.x, b.y - a.y].map((along) => (along / distance) * pull(distance));
    [a.vx, a.vy, b.vx, b.vy] = [a.vx + x, a.vy + y, b.vx - x, b.vy - y];
  }
  bodies.forEach((a, index) =>
    bodies.slice(0, index).forEach((b) => act(a, b, (distance) => -REPULSION / distance ** 2)),
  );
  for (const { from, to, length } of springs) act(from, to, (distance) => (distance - length) * STIFFNESS);
  let moving = false;
  for (const body of bodies) {
    body.vx = body.held ? 0 : (body.vx - body.x * CENTRING) * DAMPING;
    body.vy = body.held ? 0 : (body.vy - body.y * CENTRING) * DAMPING;
    body.x += body.vx;
    body.y += body.vy;
    moving ||= Math.hypot(body.vx, body.vy) > 0.03;
  }
  return moving;
}
