// What an episode shows once it has played to its end.

import { button, el, fill } from "./dom.js";

/**
 * @param {import("./player.js").Player} player @param {string} title
 * @param {import("./types.js").Edition | null} edition @param {() => void} openPaper
 */
export function createEndCard(player, title, edition, openPaper) {
  const [element, open] = [el("div", { id: "end-card", role: "status", hidden: "" }), edition?.cliffhanger];
  const actions = [
    button("Watch again", () => player.goTo(player.firstTick), { class: "accent" }),
    !!edition?.reel.length && button("The highlights", () => player.playReel(edition.reel)),
    edition && button("Read the paper", openPaper),
  ];
  const next = open ? [el("small", {}, "To be continued"), el("p", { class: "lead" }, open.headline)] : [];
  fill(element, el("section", {}, el("h2", {}, title), ...next, el("div", { class: "actions" }, ...actions)));
  // A story that has ended has a closing screen of its own.
  return { element, update: () => (element.hidden = !player.hasRunOut || !!player.frame?.closing) };
}
