// An exported episode: the same television, playing frames that are inside the file.

import { button, byId, el, fill, openSheet } from "./dom.js";
import { Player } from "./player.js";
import { newspaper } from "./room/newspaper.js";
import { createTimeline } from "./timeline.js";
import { loadAtlas } from "./tv/atlas.js";
import { createTelevision } from "./tv/television.js";

/**
 * @type {{
 *   frames: import("./types.js").Frame[], manifest: import("./types.js").Manifest, pictures: Record<string, string>,
 *   clock: import("./types.js").Clock, edition: import("./types.js").Edition | null,
 * }}
 */
const episode = JSON.parse(byId("episode").textContent ?? "");
const { frames, edition } = episode;
const firstTick = frames[0].tick;

export const player = new Player(async (tick) => frames[tick - firstTick]);
[player.firstTick, player.lastTick] = [firstTick, frames[frames.length - 1].tick];
export const television = createTelevision(byId("tv"), player, {});
const timeline = createTimeline(player, episode.clock);
player.onChange = timeline.update;

const paper =
  edition && button("The Chronicle", () => openSheet("The Chronicle", newspaper(edition, player, television.atlas)));
const highlights = !!edition?.reel.length && button("Highlights", () => player.playReel(edition.reel));
fill(byId("remote"), timeline.element, el("div", { class: "controls" }, highlights, paper, ...television.buttons));
addEventListener("keydown", (event) => event.key === " " && event.target === document.body && player.togglePast());

television.setAtlas(await loadAtlas(episode.manifest, (file) => episode.pictures[file]));
await player.goTo(firstTick);
timeline.followAddress();
