// Helpers for creating elements. Strings are always inserted as text, never as markup.

import { ICONS } from "./icons.js";

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Properties that begin with "on" are listeners. The others are attributes.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, any>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  return filled(document.createElement(tag), properties, children);
}

/**
 * @param {string} tag
 * @param {Record<string, any>} properties
 * @param {Child[]} children
 */
export function svg(tag, properties = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), properties, children);
}

/**
 * @template {HTMLElement | SVGElement} Made
 * @param {Made} made
 * @param {Record<string, any>} properties
 * @param {Child[]} children
 */
function filled(made, properties, children) {
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(made.style, value);
    else setAttribute(made, name, value);
  }
  fill(made, ...children);
  return made;
}

/**
 * Sets or removes an attribute, but only if its value differs, since most redraws change nothing.
 * @param {Element} target
 * @param {string} name
 * @param {unknown} value
 */
export function setAttribute(target, name, value) {
  const isAbsent = value === undefined || value === null || (value === false && !name.startsWith("aria-"));
  if (isAbsent) target.removeAttribute(name);
  else if (target.getAttribute(name) !== String(value)) target.setAttribute(name, String(value));
}

/**
 * @param {Element} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/**
 * Replaces the children. The focus goes back to the new element that has the same `data-key`.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const key = parent.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  parent.replaceChildren(...children.filter((child) => typeof child === "string" || child instanceof Node));
  const again = key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

let ids = 0;

export function newId() {
  return `id-${++ids}`;
}

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  return svg(
    "svg",
    { class: `icon icon-${name}`, viewBox: "0 0 16 16", "aria-hidden": true },
    svg("path", { d: ICONS[name] }),
  );
}

/**
 * @param {Child | Child[]} content
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {Record<string, any>} properties
 */
export function button(content, onclick, properties = {}) {
  return element("button", { type: "button", onclick, ...properties }, ...[content].flat());
}

/**
 * @param {keyof typeof ICONS} name
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {Record<string, any>} properties
 */
export function iconButton(name, label, onclick, properties = {}) {
  return button(icon(name), onclick, { class: "bare square", "aria-label": label, title: label, ...properties });
}

const DRAG_PIXELS = 3;

/**
 * Tracks a drag until release, even if its element is redrawn. A press that barely moves is not a drag.
 * @param {PointerEvent} press
 * @param {(event: PointerEvent, gesture: string) => void} onMove
 * @param {(event: PointerEvent) => void} [onDrop]
 */
export function drag(press, onMove, onDrop) {
  if (press.button !== 0) return;
  const ended = new AbortController();
  const gesture = newId();
  let moved = false;
  /** @param {PointerEvent} event */
  const follow = (event) => {
    moved ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > DRAG_PIXELS;
    if (moved) onMove(event, gesture);
  };
  addEventListener("pointermove", follow, { signal: ended.signal });
  addEventListener("pointerup", (event) => moved && onDrop?.(event), { signal: ended.signal });
  addEventListener("pointerup", () => ended.abort(), { signal: ended.signal });
  addEventListener("pointercancel", () => ended.abort(), { signal: ended.signal });
}
