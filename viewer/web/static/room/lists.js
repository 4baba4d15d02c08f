// The two kinds of long list. Each holds still while it is being read, and can be paged to its end.

import { button, el, show as showText } from "../dom.js";
import { isAttendedTo, isBeingRead, keyedRows, scrollerOf, steadily } from "./rows.js";

/** @import {Show} from "./room.js" */

const LARGEST_PAGE = 300;
const NEAR_THE_END_PIXELS = 40;

/**
 * A history, fetched a page at a time from its newest end.
 * @template Item
 * @param {Show} show @param {HTMLElement} list
 * @param {object} how
 * @param {(page: {limit: number, before?: number}) => Promise<Item[]>} how.fetch The newest first.
 * @param {(item: Item) => number} how.keyOf It rises with time, and is what `before` means.
 * @param {(item: Item) => HTMLElement} how.row
 * @param {() => string} how.none What to say when there are no items.
 * @param {(items: Item[]) => Item[]} [how.told] Leaves out what the picture has yet to tell.
 * @param {number} [how.size] Of a page.
 * @param {boolean} [how.downwards] The newest is at the bottom, as in a chat.
 * @param {boolean} [how.mayChange] Old items can change, so all that are listed are fetched again.
 */
export function pagedList(show, list, { fetch, keyOf, row, none, told, size = 60, downwards, mayChange }) {
  const setRows = keyedRows(show, list, keyOf, row);
  const note = el("p", { class: "empty", hidden: "" });
  const older = button("Older", () => loadOlder().catch(fail), { class: "older", hidden: "" });
  const news = button("", showTheNewest, { class: "accent", hidden: "" });
  const parts = [el("div", { class: "news" }, news), list, note, older];
  const element = el(
    "div",
    { class: downwards ? "paged downwards" : "paged" },
    ...(downwards ? parts.reverse() : parts),
  );
  /** @type {Item[]} */ let items = [];
  let [hasOlder, unseen, era, clearings, jumps] = [false, 0, 0, 0, show.player.jumps];
  let refreshing = Promise.resolve();

  const newestRow = () => (downwards ? list.lastElementChild : list.firstElementChild);

  function isNewestInView() {
    const [view, box] = [scrollerOf(element), newestRow() ?? element].map((one) => one.getBoundingClientRect());
    return downwards ? box.bottom < view.bottom + NEAR_THE_END_PIXELS : box.top >= view.top - 1;
  }

  function showTheNewest() {
    const scroller = scrollerOf(element);
    if (downwards) scroller.scrollTop = scroller.scrollHeight;
    else if (!isNewestInView())
      scroller.scrollTop += element.getBoundingClientRect().top - scroller.getBoundingClientRect().top - 60;
    countUnseen(0);
  }

  /** @param {number} count */
  function countUnseen(count) {
    unseen = count && !isNewestInView() ? count : 0;
    showText(news, unseen > 0 && `${downwards ? "↓" : "↑"} ${unseen} new`);
  }
  addEventListener("scroll", () => unseen && countUnseen(unseen), { capture: true, passive: true });

  function render() {
    const shown = told?.(items) ?? items;
    steadily(element, () => {
      setRows(downwards ? shown.toReversed() : shown);
      note.className = "empty";
      showText(note, !shown.length && none());
      older.hidden = !hasOlder;
    });
  }

  /** @param {Error} error */
  function fail(error) {
    note.className = "error";
    showText(note, error.message);
  }

  async function loadOlder() {
    await refreshing.catch(() => {});
    const oldest = () => items.slice(-1).map(keyOf)[0];
    const [listed, before] = [clearings, oldest()];
    const page = await fetch({ limit: size, before });
    if (listed !== clearings || oldest() !== before) return;
    [items, hasOlder] = [[...items, ...page], page.length === size && keyOf(page[size - 1]) >= 0];
    render();
  }

  /** Forgets all that is listed, and any answer that is still on its way. */
  function clear() {
    [items, hasOlder, era, clearings] = [[], false, era + 1, clearings + 1];
    setRows([]);
    note.hidden = older.hidden = true;
    countUnseen(0);
  }

  async function refresh() {
    const [asked, hasJumped] = [++era, jumps !== show.player.jumps];
    const isKept = !hasJumped && items.length > 0;
    const joinsUp = (/** @type {Item[]} */ page) => page.length < limit || keyOf(page[limit - 1]) <= keyOf(items[0]);
    let limit = isKept && mayChange ? Math.min(LARGEST_PAGE, Math.max(size, items.length)) : size;
    let page = await fetch({ limit });
    if (isKept && asked === era && !joinsUp(page) && isBeingRead(element))
      page = await fetch({ limit: (limit = LARGEST_PAGE) });
    if (asked !== era) return;
    const follows = !isKept || (isNewestInView() && !isAttendedTo(list));
    const isWhole = page.length < limit;
    // A list that nobody is reading does not grow without end.
    const keepsOld = isKept && !isWhole && joinsUp(page) && (items.length < LARGEST_PAGE || !follows);
    const rest = keepsOld ? items.filter((item) => keyOf(item) < keyOf(page[limit - 1])) : [];
    const fresh = isKept ? page.filter((item) => keyOf(item) > keyOf(items[0])).length : 0;
    hasOlder = rest.length ? hasOlder : !isWhole && keyOf(page[limit - 1]) >= 0;
    [items, jumps] = [[...page, ...rest], show.player.jumps];
    render();
    if (hasJumped || (downwards && follows)) showTheNewest();
    else countUnseen(unseen + fresh);
  }

  return { element, refresh: () => (refreshing = refresh()), clear, fail };
}

/**
 * A ranked list whose items are already loaded, shown a page at a time. They keep their order while it is read.
 * @template Item
 * @param {Show} show @param {HTMLElement} list
 * @param {(item: Item) => string | number} keyOf @param {(item: Item) => HTMLElement} row
 */
export function rankedList(show, list, keyOf, row, size = 60) {
  const setRows = keyedRows(show, list, keyOf, row);
  const more = button("More", () => ((most += size), set(items)), { class: "older", hidden: "" });
  /** @type {Item[]} */ let items = [];
  let most = size;

  /** @param {Item[]} ranked */
  function set(ranked) {
    const places = new Map(isBeingRead(list) ? items.map((item, place) => [keyOf(item), place]) : []);
    const placeOf = (/** @type {Item} */ item) => places.get(keyOf(item)) ?? places.size;
    items = ranked.toSorted((a, b) => placeOf(a) - placeOf(b));
    steadily(list, () => setRows(items.slice(0, most)));
    more.hidden = items.length <= most;
  }

  return { element: el("div", {}, list, more), set };
}
