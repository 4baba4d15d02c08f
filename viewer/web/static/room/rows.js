// Updates a list's rows without moving what the viewer is reading.

/** @import {Show} from "./room.js" */

const ANCHORS_TRIED = 8;
const hasMouse = matchMedia("(hover: hover)");

/** @param {Element} element */
export function scrollerOf(element) {
  return element.closest(".scrolls") ?? element;
}

/** Whether an element is under the mouse, or has the keyboard's focus or a selection. @param {Element} element */
export function isAttendedTo(element) {
  const selection = getSelection();
  const isSelected = !!selection && !selection.isCollapsed && element.contains(selection.anchorNode);
  return isSelected || (hasMouse.matches && element.matches(":hover")) || !!element.querySelector(":focus-visible");
}

/** @param {Element} element */
export function isBeingRead(element) {
  return scrollerOf(element).scrollTop > 0 || isAttendedTo(element);
}

/**
 * Makes a change, and scrolls so that the rows in view stay where they were.
 * @param {Element} element @param {() => void} change
 */
export function steadily(element, change) {
  const scroller = scrollerOf(element);
  const { top, height } = scroller.getBoundingClientRect();
  const placed = [...scroller.querySelectorAll("[data-row]")].map((row) => ({ row, box: row.getBoundingClientRect() }));
  const anchors = placed.filter(({ box }) => box.height && box.bottom > top).slice(0, ANCHORS_TRIED);
  // If the first row is low in the view, the viewer is reading what is above the list, so the rows need not hold still.
  const holds = anchors.some(({ row, box }) => box.top < top + height / 2 || isAttendedTo(row)) && isBeingRead(element);
  change();
  const anchor = holds && anchors.find(({ row }) => row.isConnected);
  if (anchor) scroller.scrollTop += anchor.row.getBoundingClientRect().top - anchor.box.top;
}

/**
 * Returns a function that takes the list's items, and rebuilds only the rows of those that have changed.
 * @template Item
 * @param {Show} show @param {HTMLElement} list
 * @param {(item: Item) => string | number} keyOf @param {(item: Item) => HTMLElement} makeRow
 */
export function keyedRows(show, list, keyOf, makeRow) {
  /** @type {Map<string | number, {from: string, atlas: unknown, row: HTMLElement}>} */
  let made = new Map();
  return (/** @type {Item[]} */ items) => {
    const [before, atlas] = [made, show.television.atlas];
    const focused = list.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
    made = new Map();
    for (const item of items) {
      const [from, known] = [JSON.stringify(item), before.get(keyOf(item))];
      const row = known?.from === from && known.atlas === atlas ? known.row : makeRow(item);
      row.toggleAttribute("data-row", true);
      made.set(keyOf(item), { from, atlas, row });
    }
    for (const [key, { row }] of before) if (made.get(key)?.row !== row) row.remove();
    let next = list.firstElementChild;
    for (const { row } of made.values()) {
      if (row === next) next = row.nextElementSibling;
      else list.insertBefore(row, next);
    }
    const again = focused && list.querySelector(`[data-key="${CSS.escape(focused)}"]`);
    if (again instanceof HTMLElement) again.focus({ preventScroll: true });
  };
}
