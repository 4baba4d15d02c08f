// The reading room: a row of tabs, each of which fetches its own news when the picture moves on.

import { createDevice } from "../device.js";
import { button, el, fill } from "../dom.js";
import { chatsPanel } from "./chats.js";
import { chroniclePanel } from "./chronicle.js";
import { meetingsPanel } from "./meetings.js";
import { residentsPanel } from "./residents.js";
import { rumoursPanel } from "./rumours.js";
import { openThread, storyPanel } from "./story.js";
import { tiesPanel } from "./ties.js";
import { openWhy } from "./why.js";

/**
 * @typedef {object} Show
 * @property {import("../player.js").Player} player
 * @property {ReturnType<typeof import("../tv/television.js").createTelevision>} television
 * @property {{name: string, clock: import("../types.js").Clock, chats: Record<string, string[]>}} about
 */
/** @typedef {{element: HTMLElement, refresh: (redraw: boolean) => Promise<unknown>}} Panel */

const REFRESH_MS = 900;
const LINE_WATCH_MS = 300;

/** @param {HTMLElement} container @param {Show} show */
export function createRoom(container, show) {
  const residents = residentsPanel(show);
  const ties = tiesPanel(show);
  const meetings = meetingsPanel(show);
  const deviceElement = el("div");
  /** @type {Record<string, Panel>} */
  const panels = {
    Story: storyPanel(show),
    People: residents,
    Chats: chatsPanel(show),
    Chronicle: chroniclePanel(show),
    Ties: ties,
    Rumours: rumoursPanel(show),
    Meet: meetings,
    Device: { element: deviceElement, refresh: async () => {} },
  };
  const names = Object.keys(panels);
  const device = createDevice(deviceElement);
  let [current, waiting, stale] = [names[0], false, false];

  const tabs = names.map((name) => {
    const id = name.toLowerCase();
    const attributes = { id: `panel-${id}`, role: "tabpanel", "aria-labelledby": `tab-${id}`, tabindex: "0" };
    for (const [key, value] of Object.entries(attributes)) panels[name].element.setAttribute(key, value);
    return button(name, () => select(name), { id: `tab-${id}`, role: "tab", "aria-controls": `panel-${id}` });
  });
  const row = el("div", { role: "tablist", "aria-label": "Reading room" }, ...tabs);
  row.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: names.length - 1, ArrowRight: 1 }[event.key];
    if (!step) return;
    const next = (names.indexOf(current) + step) % names.length;
    select(names[next]);
    tabs[next].focus();
  });
  fill(container, row, ...names.map((name) => panels[name].element));

  /** @param {string} name */
  function select(name) {
    current = name;
    for (const [index, other] of names.entries()) {
      tabs[index].setAttribute("aria-selected", String(other === name));
      tabs[index].tabIndex = other === name ? 0 : -1;
      panels[other].element.hidden = other !== name;
    }
    device.setVisible(name === "Device");
    load(true);
  }

  /** While the town cannot be reached, the television says so and a panel keeps what it has. @param {boolean} redraw */
  function load(redraw) {
    if (show.player.frame) panels[current].refresh(redraw).catch(() => {});
  }

  /** At most about once a second, however fast the town runs. */
  function refresh(redraw = false) {
    if (redraw) return load(true);
    stale = waiting;
    if (waiting || document.hidden) return;
    waiting = true;
    load(false);
    setTimeout(() => {
      waiting = false;
      if (stale) refresh();
    }, REFRESH_MS);
  }

  let unspoken = "";
  setInterval(() => unspoken !== (unspoken = show.player.unspoken.join()) && refresh(), LINE_WATCH_MS);
  document.addEventListener("visibilitychange", () => refresh());
  select(current);
  return {
    device,
    graph: ties.graph,
    refresh,
    /** @param {boolean} allowed */
    allowControls(allowed) {
      residents.allowInterviews(allowed);
      meetings.allow(allowed);
    },
    why: (/** @type {number} */ event) => openWhy(show, event),
    openThread: (/** @type {number} */ id) => openThread(show, id),
    /** @param {string} id */
    openResident(id) {
      residents.choose(id);
      select("People");
    },
  };
}
