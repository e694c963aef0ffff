// Converts between scene time and positions on the ruler.

import { byId } from "../core/dom.js";
import { state } from "../core/state.js";
import { frameSeconds } from "./playhead.js";

/**
 * How far along the clip a time is, from 0 to 1.
 * @param {number} time
 */
export function shareOf(time) {
  const { start = 0, end = 1 } = state.preset?.clip ?? {};
  return (time - start) / (end - start);
}

/**
 * The ruler's time at this many seconds into the exported clip.
 * @param {number} seconds
 */
export function sceneTimeInClip(seconds) {
  const { start = 0, speed = 1 } = state.preset?.clip ?? {};
  return start + speed * seconds;
}

/** @param {{ clientX: number }} event */
export function timeAt(event) {
  const { start = 0, end = 1 } = state.preset?.clip ?? {};
  const { left, width } = byId("ruler").getBoundingClientRect();
  return start + ((event.clientX - left) / width) * (end - start);
}

/**
 * The time of the nearest frame.
 * @param {number} time
 */
export function onFrame(time) {
  const start = state.preset?.clip?.start ?? 0;
  return start + Math.round((time - start) / frameSeconds()) * frameSeconds();
}

/**
 * The number of frames by which an arrow key moves a mark, or 0 for any other key.
 * @param {KeyboardEvent} event
 */
export function framesFor(event) {
  const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? 0;
  return event.shiftKey ? 10 * way : way;
}

/** @param {KeyboardEvent} event */
export function isDeleteKey(event) {
  return event.key === "Delete" || event.key === "Backspace";
}
