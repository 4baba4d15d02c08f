// The virtual M5GO's speaker.

const LOUDNESS = 0.12;
const BREATH_SECONDS = 0.025;
const FADE_SECONDS = 0.004;

export class Speaker {
  /** @type {AudioContext | null} */
  #audio = null;
  /** @type {GainNode | null} */
  #tune = null;

  /** Starts the audio. Browsers allow sound only from a click or a key, so call this from one. */
  wake() {
    if (navigator.userActivation?.hasBeenActive === false) return;
    this.#audio ??= new AudioContext();
    void this.#audio.resume();
  }

  /** @param {string[]} notes Each is "hertz:milliseconds", and 0 hertz is a rest. */
  play(notes) {
    this.stop();
    this.wake();
    const audio = this.#audio;
    if (!audio) return;
    this.#tune = new GainNode(audio, { gain: 0 });
    this.#tune.connect(audio.destination);
    let start = audio.currentTime;
    for (const note of notes) {
      const [hertz, ms] = note.split(":").map(Number);
      if (!(hertz >= 0 && hertz < 10000 && ms > 0 && ms <= 4000)) return;
      const end = start + Math.max(ms / 2000, ms / 1000 - BREATH_SECONDS);
      if (hertz) {
        const tone = new OscillatorNode(audio, { type: "triangle", frequency: hertz });
        tone.connect(this.#tune);
        tone.start(start);
        tone.stop(end + BREATH_SECONDS);
        // A note that starts or ends at full strength clicks.
        this.#tune.gain.setTargetAtTime(LOUDNESS, start, FADE_SECONDS).setTargetAtTime(0, end, FADE_SECONDS);
      }
      start += ms / 1000;
    }
  }

  stop() {
    this.#tune?.disconnect();
    this.#tune = null;
  }
}
