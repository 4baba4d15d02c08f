// Soft synthesised notes for cues. Browsers allow sound only after a press, so it starts off.

import { STYLE } from "../house-style.js";

const VOLUME = 0.07;

export class Sound {
  on = false;
  /** @type {AudioContext | null} */ #context = null;
  #quietUntil = 0;

  toggle() {
    this.on = !this.on;
    this.#context ??= typeof AudioContext === "undefined" ? null : new AudioContext();
  }

  /** @param {[number, number][]} notes Hertz and milliseconds. */
  play(notes) {
    const context = this.#context;
    if (!this.on || !context || !notes.length || context.currentTime < this.#quietUntil) return;
    this.#quietUntil = context.currentTime + STYLE.quiet_seconds;
    let start = context.currentTime;
    for (const [frequency, milliseconds] of notes) {
      const end = start + milliseconds / 1000;
      if (frequency) {
        const [voice, swell] = [new OscillatorNode(context, { type: "triangle", frequency }), new GainNode(context)];
        swell.gain.setValueAtTime(0, start).linearRampToValueAtTime(VOLUME, start + 0.015);
        swell.gain.exponentialRampToValueAtTime(0.001, end + 0.15);
        voice.connect(swell).connect(context.destination);
        voice.start(start);
        voice.stop(end + 0.15);
      }
      start = end;
    }
  }
}
