// What this viewer is looking at: the live frame, or a past one that plays here alone.

import { STYLE } from "./house-style.js";

/** @import {Frame, Item, Instant} from "./types.js" */

/** A frame playing against this page's own clock. */
class Playhead {
  /** @param {Frame} frame @param {number} progress @param {number} seconds @param {boolean} paused */
  constructor(frame, progress, seconds, paused) {
    this.frame = frame;
    this.mark = progress;
    this.seconds = seconds;
    this.paused = paused;
    this.markedAt = performance.now();
  }

  get progress() {
    return this.paused ? this.mark : Math.min(1, this.mark + (performance.now() - this.markedAt) / 1000 / this.seconds);
  }

  /** A stretched walk becomes a stroll, so that nobody runs on the spot. */
  get tempo() {
    return this.paused ? 0 : Math.max(STYLE.slowest_tempo, Math.min(1, this.frame.seconds / this.seconds));
  }
}

/** A held frame shows its longest line on camera, if it has one. @param {Frame} frame */
function bestStill({ bubbles }) {
  const [line] = bubbles.filter(({ featured }) => featured).sort((a, b) => b.text.length - a.text.length);
  return line ? (line.start + line.end) / 2 : 0.5;
}

export class Player {
  /** @type {Playhead | null} */ live = null;
  /** @type {Playhead | null} */ past = null;
  /** @type {Item[]} The stories of a reel that are left, the one on screen first. */ reel = [];
  /** The newest tick that can be shown. */ lastTick = 0;
  /** The oldest. */ firstTick = 0;
  onChange = () => {};
  #request = 0;
  #loading = false;

  /** @param {(tick: number) => Promise<Frame>} fetchFrame */
  constructor(fetchFrame) {
    this.fetchFrame = fetchFrame;
  }

  /** @param {{frame?: Frame, progress: number, seconds: number, paused: boolean}} message */
  receive({ frame = this.live?.frame, progress, seconds, paused }) {
    if (!frame) return;
    const isNew = frame !== this.live?.frame;
    this.live = new Playhead(frame, progress, seconds, paused);
    this.lastTick = frame.tick;
    if (isNew) this.onChange();
  }

  /** @returns {Instant | null} */
  now() {
    if (this.past && !this.past.paused && this.past.progress >= 1 && !this.#loading) this.#playOn(this.past.frame.tick);
    const playhead = this.past ?? this.live;
    return playhead && { frame: playhead.frame, progress: playhead.progress, tempo: playhead.tempo };
  }

  get frame() {
    return (this.past ?? this.live)?.frame;
  }

  /** The events of the lines and deeds that are still to come in this frame. */
  get unspoken() {
    const playhead = this.past ?? this.live;
    if (!playhead) return [];
    const { frame, progress } = playhead;
    const deeds = frame.bulletins.filter(({ at, event }) => at > progress && event.turn).map(({ event }) => event.id);
    return [...frame.bubbles.filter(({ start }) => start > progress).map(({ event }) => event), ...deeds];
  }

  /** @param {number} tick @param {Item[]} reel */
  async goTo(tick, paused = false, reel = []) {
    const request = ++this.#request;
    this.#loading = true;
    const frame = await this.fetchFrame(Math.min(tick, this.lastTick)).catch(() => null);
    // A later jump wins, whichever answer comes first.
    if (request !== this.#request) return;
    this.#loading = false;
    if (!frame) return this.goLive();
    this.reel = reel;
    const seconds = reel.length ? Math.max(frame.seconds, STYLE.least_clip_seconds) : frame.seconds;
    this.past = new Playhead(frame, paused ? bestStill(frame) : 0, seconds, paused);
    this.onChange();
  }

  /** @param {Item[]} items */
  playReel(items) {
    if (items.length) this.goTo(items[0].tick, false, items);
  }

  goLive() {
    this.#request++;
    this.#loading = false;
    this.reel = [];
    if (this.live) this.past = null;
    else if (this.past) this.past = new Playhead(this.past.frame, 1, this.past.seconds, true);
    this.onChange();
  }

  togglePast() {
    if (!this.past) return;
    // An episode that has run out starts again.
    if (!this.live && this.past.progress >= 1 && this.past.frame.tick >= this.lastTick) {
      return void this.goTo(this.firstTick);
    }
    this.past = new Playhead(this.past.frame, this.past.progress, this.past.seconds, !this.past.paused);
    this.onChange();
  }

  /** @param {number} tick */
  #playOn(tick) {
    if (this.reel.length > 1) this.playReel(this.reel.slice(1));
    else if (this.reel.length || tick >= this.lastTick) this.goLive();
    else this.goTo(tick + 1);
  }
}
