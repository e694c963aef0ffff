// What the visitor has done to one element. Times are scene times, and positions are fractions of the frame.

import { countUpTo } from "./tracks.js";

/** @typedef {{time: number, x: number, y: number, present: boolean, down: boolean}} PointerSample */

// Browsers report a moving pointer about once a frame. After a longer gap, the pointer was resting.
const MAX_EVENT_GAP = 0.1;
const KEPT_SECONDS = 130;
const TAP_SECONDS = 0.5;
const TAP_DISTANCE = 0.02;

export class Visitor {
  constructor() {
    /** @type {PointerSample[]} */
    this.samples = [];
    /** @type {number[]} The times at which the pointer arrived or left. */
    this.handovers = [];
    /** @type {number[][]} Rows of start time, end time, start position and end position. */
    this.presses = [];
    /** @type {number[][]} Rows of time, x and y. */
    this.taps = [];
    this.forgottenTaps = 0;
    /** @type {number[][]} Rows of time, duration, direction and vertical. */
    this.messages = [];
    this.lastActive = -Infinity;
  }

  /** @param {PointerSample} sample */
  move(sample) {
    const last = this.samples.at(-1);
    if (!sample.present && !last?.present) return;
    if (last && !sample.present) Object.assign(sample, { x: last.x, y: last.y });
    sample.time = Math.max(sample.time, last?.time ?? -Infinity);
    const { time, x, y } = sample;
    if (last && time - last.time > MAX_EVENT_GAP) this.samples.push({ ...last, time: time - 1 / 60 });
    this.samples.push(sample);
    if (sample.present !== !!last?.present) this.handovers.push(time);
    const press = this.presses.at(-1);
    if (sample.down && !last?.down) this.presses.push([time, Infinity, x, y, x, y]);
    if (press && last?.down) {
      press.splice(4, 2, x, y);
      if (!sample.down) press[1] = time;
      const isShort = time - press[0] < TAP_SECONDS && Math.hypot(x - press[2], y - press[3]) < TAP_DISTANCE;
      if (!sample.down && sample.present && isShort) this.taps.push([time, x, y]);
    }
    this.acted(time);
  }

  /** @param {number} time */
  acted(time) {
    this.lastActive = time;
    const since = time - KEPT_SECONDS;
    for (const rows of [this.presses, this.messages]) while (rows[1]?.[0] < since) rows.shift();
    for (; this.taps[1]?.[0] < since; this.forgottenTaps++) this.taps.shift();
    while (this.handovers[0] < since) this.handovers.shift();
    if (this.samples[1000]?.time < since) this.samples.splice(0, 1000);
  }

  /**
   * Forgets the input after a time, when the scene jumps back to that time.
   * @param {number} time
   */
  rewind(time) {
    for (const rows of [this.presses, this.taps, this.messages]) rows.length = countUpTo(rows, time, (row) => row[0]);
    this.handovers.length = countUpTo(this.handovers, time, (one) => one);
    this.samples.length = countUpTo(this.samples, time, (sample) => sample.time);
    this.lastActive = Math.min(this.lastActive, time);
  }

  /**
   * Returns undefined before the pointer first arrives.
   * @param {number} time
   * @returns {PointerSample | undefined}
   */
  at(time) {
    const next = countUpTo(this.samples, time + 1e-9, (sample) => sample.time);
    const [before, after] = [this.samples[next - 1], this.samples[next]];
    if (!before?.present || !after) return before;
    const share = (time - before.time) / (after.time - before.time);
    return { ...before, x: before.x + share * (after.x - before.x), y: before.y + share * (after.y - before.y) };
  }
}
