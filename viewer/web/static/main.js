// The live page: connects the socket to the television, the remote and the reading room.

import { get, listen } from "./api.js";
import { createControls } from "./controls.js";
import { byId, fill } from "./dom.js";
import { Player } from "./player.js";
import { watchForAbsence } from "./room/recap.js";
import { createRoom } from "./room/room.js";
import { createTimeline } from "./timeline.js";
import { loadAtlas } from "./tv/atlas.js";
import { createTelevision } from "./tv/television.js";

/** @type {Player} */
export const player = new Player((tick) =>
  get(`frame/${tick}`).catch((error) => {
    television.say(error.message);
    throw error;
  }),
);
export const television = createTelevision(byId("tv"), player, {
  onResident: (id) => room.openResident(id),
  onThread: (id) => room.openThread(id),
  onLine: (event) => room.why(event),
});
const about = await get("town");
player.firstTick = about.first_tick;
const controls = createControls({ player, television, about });
const timeline = createTimeline(player, about.clock);
export const room = createRoom(byId("room"), { player, television, about });
const noteSeen = watchForAbsence(player, about);
fill(byId("remote"), timeline.element, controls.element);
document.title = `${about.name} · Mohalla`;

player.onChange = () => {
  timeline.update();
  room.refresh();
  noteSeen();
};

/** @type {Record<string, (message: any) => unknown>} */
const handlers = {
  hello: (hello) => {
    television.setConnected(true);
    controls.greet(hello);
    room.allowControls(hello.controls);
  },
  atlas: async ({ key }) => {
    const atlas = await get("atlas")
      .then((manifest) => loadAtlas(manifest, (file) => `/art/${key}/${file}`))
      .catch(() => null);
    if (atlas) television.setAtlas(atlas);
    room.refresh(true);
  },
  frame: (message) => {
    const isFirst = !player.live;
    player.receive(message);
    if (isFirst) timeline.followAddress();
  },
  playhead: (message) => player.receive(message),
  status: ({ status }) => {
    television.setStatus(status);
    controls.update(status);
  },
  chronicle: ({ edition }) => television.announce(edition),
  device: ({ line }) => room.device.feed(line),
};
listen(
  (message) => handlers[message.type]?.(message),
  () => television.setConnected(false),
);
