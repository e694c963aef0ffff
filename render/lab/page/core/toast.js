// Short messages at the top of the page, which disappear after a few seconds.

import { byId, element, fill } from "./dom.js";

const NEWS_MILLISECONDS = 3500;
const COMPLAINT_MILLISECONDS = 12000;

let timer = 0;

/** @param {string} text */
export function say(text) {
  show(element("p", {}, text), NEWS_MILLISECONDS);
}

/** @param {unknown} error */
export function complain(error) {
  show(element("p", { class: "complaint" }, messageOf(error)), COMPLAINT_MILLISECONDS);
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * @param {HTMLElement} line
 * @param {number} milliseconds
 */
function show(line, milliseconds) {
  clearTimeout(timer);
  fill(byId("toast"), line);
  timer = setTimeout(() => line.remove(), milliseconds);
}
