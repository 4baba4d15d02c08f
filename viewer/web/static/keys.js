// The page's keyboard shortcuts. A key that the focused element uses is left to that element.

import { isSheetOpen } from "./dom.js";

/** @type {Record<string, () => unknown>} */
const actions = {};
const REPEATABLE = /^(shift |[-+=])/;
/** A button that was clicked keeps the focus, though nobody means to press it again with Space. */
let focusCameByPointer = false;
/** The focus falls to the body when its element is removed or hidden, and the reader is still in the room. */
let wasInTheRoom = false;

/** @param {Record<string, () => unknown>} more By lower-case key, such as "d", " " or "shift arrowup". */
export function onKeys(more) {
  Object.assign(actions, more);
}

/** @param {KeyboardEvent} event */
function belongsToTheFocus({ target, key }) {
  if (isSheetOpen() || !(target instanceof Element)) return true;
  if (target.closest('input:not([type="range"]), select, textarea')) return true;
  if (key === " ") return !focusCameByPointer && (wasInTheRoom || !!target.closest("button, summary, a"));
  return key.startsWith("Arrow") && (wasInTheRoom || !!target.closest("input"));
}

/** @param {Event} event */
function notePlace({ target }) {
  if (target instanceof Element && !target.closest("dialog")) wasInTheRoom = !!target.closest("#room");
}

addEventListener("focusin", notePlace);
addEventListener("pointerdown", (event) => ((focusCameByPointer = true), notePlace(event)), true);
addEventListener("change", ({ target }) => focusCameByPointer && target instanceof HTMLSelectElement && target.blur());
addEventListener("keydown", (event) => {
  if (event.key === "Tab") focusCameByPointer = false;
  const key = (event.shiftKey && event.key.startsWith("Arrow") ? "shift " : "") + event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey || !actions[key] || belongsToTheFocus(event)) return;
  event.preventDefault();
  if (!event.repeat || REPEATABLE.test(key)) actions[key]();
});
// Firefox presses a button as Space comes up.
addEventListener("keyup", (event) => event.key === " " && !belongsToTheFocus(event) && event.preventDefault());
