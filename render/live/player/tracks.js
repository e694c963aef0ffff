// Evaluates the functions of time that lightrender/live/tracks.py writes.

/** @import {Channel, Segment} from "./types.js" */

/**
 * The remainder with the sign of the divisor, as in Python and GLSL.
 * @param {number} value
 * @param {number} period
 */
export function modulo(value, period) {
  return value - period * Math.floor(value / period);
}

/**
 * The place on a track whose last stretch repeats, or plays forwards and backwards in turn.
 * @param {number} time
 * @param {number} start
 * @param {number} length
 * @param {boolean} isMirrored
 */
export function repeated(time, start, length, isMirrored) {
  if (time <= start) return time;
  return start + (isMirrored ? length - Math.abs(modulo(time - start, 2 * length) - length) : (time - start) % length);
}

/**
 * The number of sorted items whose place is at most `place`.
 * @template T
 * @param {T[]} items
 * @param {number} place
 * @param {(item: T) => number} placeOf
 */
export function countUpTo(items, place, placeOf) {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (placeOf(items[middle]) <= place) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * @param {Channel} channel
 * @param {number} place
 * @param {number} unwrapped The same place before it was wrapped into a loop. Ramps run on from lap to lap.
 */
export function valueAt(channel, place, unwrapped = place) {
  if (typeof channel === "number") return channel;
  const { at, values, slope = 0, period, whole } = channel;
  const isRamp = period !== undefined;
  const x = isRamp ? unwrapped : place;
  const next = countUpTo(at, x, (key) => key);
  const key = Math.max(next - 1, 0);
  let rate = next === 0 && !isRamp ? 0 : slope;
  if (next > 0 && next < at.length) rate = (values[next] - values[key]) / (at[next] - at[key]);
  let value = values[key] + rate * (x - at[key]);
  if (period) value = modulo(value, period);
  return whole ? Math.floor(value) : value;
}

/**
 * The commands at a place of a track, and their arguments.
 * @param {Segment[]} track
 * @param {number} place
 * @param {number} unwrapped
 */
export function frameAt(track, place, unwrapped = place) {
  const segment = track[Math.max(countUpTo(track, place + 1e-9, (one) => one.at) - 1, 0)];
  return { commands: segment.commands, numbers: segment.numbers.map((one) => valueAt(one, place, unwrapped)) };
}
