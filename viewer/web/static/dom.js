// Builds elements. Strings become text nodes, so nothing that a model or a user wrote is ever read as markup.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  fill(element, ...children);
  return element;
}

/**
 * Replaces an element's children, and gives the focus back to the one with the same `data-key`.
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  element.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
  const again = focused && element.querySelector(`[data-key="${CSS.escape(focused)}"]`);
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
}

/**
 * @param {Child | Child[]} content
 * @param {() => unknown} onPress
 * @param {Record<string, string>} attributes
 */
export function button(content, onPress, attributes = {}) {
  const element = el("button", { type: "button", ...attributes }, ...[content].flat());
  element.addEventListener("click", onPress);
  return element;
}

/**
 * Sets an element's text, and hides it when there is none.
 * @param {HTMLElement} element
 * @param {string | null | undefined | false} text
 */
export function show(element, text) {
  if (element.textContent !== (text || "")) element.textContent = text || "";
  element.hidden = !text;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @type {HTMLDialogElement | null} */
let sheet = null;

/**
 * Opens the page's one modal sheet.
 * @param {string} title
 * @param {Child[]} children
 */
export function openSheet(title, ...children) {
  const dialog = (sheet ??= document.body.appendChild(el("dialog", { id: "sheet", "aria-labelledby": "sheet-title" })));
  dialog.onclick = (event) => void (event.target === dialog && dialog.close());
  const header = el("header", {}, el("h2", { id: "sheet-title" }, title), button("Close", closeSheet));
  fill(dialog, header, el("div", { class: "sheet-body", tabindex: "0" }, ...children));
  if (!dialog.open) dialog.showModal();
}

export function closeSheet() {
  sheet?.close();
}

/** Whether a key belongs to a field or a sheet. A slider takes only arrows. @param {KeyboardEvent} event */
export function isTyping({ target, key }) {
  const fields = key.startsWith("Arrow") ? "input" : 'input:not([type="range"])';
  return target instanceof Element && target.closest(`${fields}, select, textarea, dialog[open]`) !== null;
}

export const prefersStillness = matchMedia("(prefers-reduced-motion: reduce)");
