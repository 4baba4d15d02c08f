/**
 * Formats a tick as the town's time, such as "Day 3, 14:15".
 * @param {import("./types.js").Clock} clock
 * @param {number} tick
 */
export function timeOf(clock, tick) {
  const minutes = clock.first_minute + tick * clock.tick_minutes;
  const twoDigits = (/** @type {number} */ number) => String(Math.floor(number)).padStart(2, "0");
  return `Day ${Math.floor(minutes / 1440) + 1}, ${twoDigits((minutes % 1440) / 60)}:${twoDigits(minutes % 60)}`;
}
