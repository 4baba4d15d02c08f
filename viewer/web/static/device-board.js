// What the virtual M5GO knows. It obeys the same lines as the firmware; See docs/reference/device-protocol.md.

const FACES = ["happy", "sad", "shocked", "angry", "sick", "skeleton"];
const SIZES = [12, 18, 24];
const MOST_BLOCKS = 40;
const UNATTENDED_PAGES = 3;
const PAGE_MS = 7000;
const READER_MS = 30000;
export const BREAKING_DRAMA = 7;

/**
 * @typedef {{ face: string, drama: number, name: string, size: number, rows: string[] }} Cue
 * @typedef {{ page: number, top: number, size: number, isHeadline: boolean, rows: string[] }} Block
 * @typedef {{ pages: number, title: string, dateline: string, blocks: Block[] }} Paper
 */

/** @type {Cue} */
const ASLEEP = { face: "asleep", drama: 0, name: "Mohalla", size: 18, rows: ["Waiting for the town."] };

/**
 * Splits a line into its verb and fields. Returns nothing if it is not a whole line of the protocol.
 * @param {string} line
 */
export function parse(line) {
  const found = /^#(\d+\|[ -~]+)\|([0-9a-f]{4})$/.exec(line.trimEnd());
  return found && checksum(found[1]) === parseInt(found[2], 16) ? found[1].split("|").slice(1) : [];
}

/** Computes CRC-16/CCITT-FALSE. @param {string} body */
function checksum(body) {
  let crc = 0xffff;
  for (const character of body) {
    let top = (crc >> 8) ^ character.charCodeAt(0);
    top ^= top >> 4;
    crc = ((crc << 8) ^ (top << 12) ^ (top << 5) ^ top) & 0xffff;
  }
  return crc;
}

export class Board {
  cue = ASLEEP;
  /** @type {Paper | null} */
  paper = null;
  /** The newspaper page on screen, or 0 while the face shows. */
  page = 0;
  muted = false;
  /** @type {Paper | null} */
  #draft = null;
  #hasReader = false;
  #turnAt = 0;

  /**
   * @param {string} verb
   * @param {string[]} fields
   */
  obey(verb, fields) {
    const [first, second, third, fourth] = fields.map(Number);
    if (verb === "face" && FACES.includes(fields[0]) && SIZES.includes(fourth)) {
      this.cue = { face: fields[0], drama: second, name: fields[2], size: fourth, rows: fields.slice(4, 8) };
      if (second >= BREAKING_DRAMA) this.page = 0;
    } else if (verb === "paper" && first >= 1 && fields.length >= 3) {
      this.#draft = { pages: first, title: fields[1], dateline: fields[2], blocks: [] };
    } else if ((verb === "head" || verb === "text") && SIZES.includes(third)) {
      const block = { page: first, top: second, size: third, isHeadline: verb === "head", rows: fields.slice(3) };
      if (this.#draft && this.#draft.blocks.length < MOST_BLOCKS) this.#draft.blocks.push(block);
    } else if (verb === "print" && this.#draft) {
      this.paper = this.#draft;
      this.#draft = null;
      this.page = Math.min(this.page, this.paper.pages);
    } else if (verb === "open" && this.paper) {
      this.#turnTo(1, false);
    } else if (verb === "page" && first >= 0 && first <= (this.paper?.pages ?? 0)) {
      this.#turnTo(first, true);
    } else if (verb === "bye") {
      this.cue = ASLEEP;
    }
  }

  /** Turns the page. The face comes between the last page and the first. @param {1 | -1} step */
  turn(step) {
    const stops = (this.paper?.pages ?? 0) + 1;
    this.#turnTo((this.page + step + stops) % stops, true);
  }

  /**
   * Leafs through the first pages when nobody is reading, and then goes back to the face.
   * @param {boolean} mayLeaf
   */
  passTime(mayLeaf) {
    if (!this.paper || !this.page || performance.now() < this.#turnAt) return;
    const goesOn = mayLeaf && !this.#hasReader && this.page < Math.min(UNATTENDED_PAGES, this.paper.pages);
    this.#turnTo(goesOn ? this.page + 1 : 0, false);
  }

  /** What is on the screen, in words. */
  describe() {
    const { cue, paper, page } = this;
    if (!paper || !page) return `${cue.name}, ${cue.face}: ${cue.rows.join(" ")}`;
    const rows = paper.blocks.filter((block) => block.page === page).flatMap((block) => block.rows);
    return `${paper.title}, page ${page} of ${paper.pages}: ${rows.join(" ")}`;
  }

  /**
   * @param {number} page
   * @param {boolean} byReader
   */
  #turnTo(page, byReader) {
    this.page = page;
    this.#hasReader = byReader;
    this.#turnAt = performance.now() + (byReader ? READER_MS : PAGE_MS);
  }
}
