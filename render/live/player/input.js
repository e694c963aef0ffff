// Fills a layer's input texture from its script, its ghost and the visitor. shaders/lib/input_history.glsl has the layout.

import { countUpTo, modulo, valueAt } from "./tracks.js";

/** @import {BakedInput, Events, WavePath} from "./types.js" */
/** @import {Visitor} from "./visitor.js" */

const NEVER = 1e6;
const HANDOVER_SECONDS = 0.35;
// After the visitor taps or sends a message, the script's and the ghost's events are left out for this long.
const QUIET_SECONDS = 8;

/**
 * @param {WavePath} path
 * @param {number} time
 */
function wavePosition({ centre, waves }, time) {
  let [x, y] = centre;
  for (const { amplitude, sines } of waves) {
    let factor = 1;
    for (const [rate, phase] of sines) factor *= Math.sin(rate * time + phase);
    x += amplitude[0] * factor;
    y += amplitude[1] * factor;
  }
  return [x, y];
}

/**
 * The baked events after `since`, up to and including `until`.
 * @param {Events} events
 * @param {number} since
 * @param {number} until
 * @param {boolean} loops
 */
function eventsBetween({ pattern, period, count, once }, since, until, loops) {
  const rows = [...once];
  if (pattern.length && period) {
    const first = Math.floor((since - pattern[0][0]) / period);
    for (let lap = loops ? first : Math.max(first, 0); pattern[0][0] + lap * period <= until; lap++) {
      const played = pattern.filter((_, index) => count === null || lap * pattern.length + index < count);
      rows.push(...played.map(([time, ...rest]) => [time + lap * period, ...rest]));
    }
  }
  return rows.filter(([time]) => time > since && time <= until);
}

export class LayerInput {
  /**
   * @param {BakedInput} baked
   * @param {number} speed The layer's seconds for each second of the scene.
   * @param {Visitor} visitor
   */
  constructor(baked, speed, visitor) {
    this.baked = baked;
    this.speed = speed;
    this.visitor = visitor;
    this.width = Math.max(baked.samples, baked.events);
    this.texels = new Float32Array(6 * this.width * 4);
    /** Maps positions in the frame to the layer's box. */
    this.matrix = [1, 0, 0, 0, 1, 0];
    /** The layer's own time is `offset + speed * scene time`. */
    this.offset = 0;
  }

  /**
   * @param {number} time The layer's own time that the texture is for.
   * @param {number} offset
   */
  fill(time, offset) {
    const { baked, texels, visitor } = this;
    const { rate, origin } = baked;
    this.offset = offset;
    /** @type {(row: number, column: number, values: number[]) => void} */
    const put = (row, column, values) => texels.set(values, 4 * (row * this.width + column));
    const ticks = (time - origin) * rate;
    const latest = Math.floor(ticks + 1e-6);
    for (let column = 0; column < baked.samples; column++) {
      const at = origin + (latest - column) / rate;
      const startsLap = baked.span > 0 && Math.abs(this.tickInLap(at)) < 1e-3 && !this.visitorAt(at)?.[2];
      const handsOver = !!baked.script && !this.visitorAt(at)?.[2] !== !this.visitorAt(at - 1 / rate)?.[2];
      put(0, column, [...this.pointerAt(at), +(startsLap || handsOver)]);
      put(1, column, this.rawPointerAt(at));
      put(
        2,
        column,
        baked.wanderers.slice(0, 2).flatMap((path) => wavePosition(path, at)),
      );
    }

    const taps = visitor.taps.map(([at, x, y]) => [this.ownTime(at), ...this.inBox(x, y)]);
    const messages = visitor.messages.map(([at, seconds, ...rest]) => [
      this.ownTime(at),
      seconds * this.speed,
      ...rest,
    ]);
    const actions = [...taps, ...messages].map(([at]) => at);
    const [since, until] = [time - baked.memory, time + 1e-6 / rate];
    /** @param {number[]} event */
    const isPlayed = ([at]) => !actions.some((acted) => at >= acted && at < acted + QUIET_SECONDS);
    const allTaps = [...taps, ...baked.taps.once.filter(isPlayed)];
    const tapCount = visitor.forgottenTaps + allTaps.filter(([at]) => at <= until).length;
    [taps, messages].forEach((own, index) => {
      const scripted = eventsBetween(index ? baked.messages : baked.taps, since, until, baked.span > 0);
      const rows = [
        // The visitor's message may be slower than any in the script, so it is remembered from its end.
        ...own.filter(([at, seconds]) => at + index * seconds > since && at <= until),
        ...scripted.filter(isPlayed),
      ].sort((a, b) => b[0] - a[0]);
      for (let column = 0; column < baked.events; column++) {
        const [at, ...rest] = rows[column] ?? [time - NEVER, 0, 0, 0];
        put(3 + index, column, [Math.max(time - at, 0), ...rest]);
      }
    });

    const hasArrived = !!this.visitorAt(time) || time >= (baked.script?.arrives ?? Infinity);
    put(5, 0, [Math.max(ticks - latest, 0) / rate, 1 / rate, +hasArrived, tapCount]);
    if (baked.presses) {
      const now = this.rawPointerAt(time);
      const [start, end, ...places] = this.lastPress(baked.presses, time) ?? [time - NEVER, time - NEVER, 0, 0, 0, 0];
      put(5, 1, now);
      put(5, 2, [Math.max(time - start, 0), Math.max(time - end, -1), places[0], places[1]]);
      put(5, 3, time < end && !places[4] ? now : places.slice(2, 4));
    }
    return texels;
  }

  /** @param {number} sceneTime */
  ownTime(sceneTime) {
    return this.offset + this.speed * sceneTime;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  inBox(x, y) {
    const m = this.matrix;
    return [m[0] * x + m[1] * y + m[2], m[3] * x + m[4] * y + m[5]];
  }

  /** @param {number} time */
  tickInLap(time) {
    const { rate, origin, span } = this.baked;
    const ticks = (time - origin) * rate;
    return span ? modulo(ticks + 1e-6, Math.round(span * rate)) - 1e-6 : ticks;
  }

  /**
   * The visitor's x, y, present and down, or undefined before the visitor first arrives.
   * @param {number} time
   */
  visitorAt(time) {
    const sample = this.visitor.at((time - this.offset) / this.speed);
    return sample && [...this.inBox(sample.x, sample.y), +sample.present, +sample.down];
  }

  /**
   * The visitor's pointer while it is present, and otherwise the script's.
   * @param {number} time
   */
  rawPointerAt(time) {
    const own = this.visitorAt(time);
    if (own?.[2]) return own;
    const tick = this.tickInLap(time);
    const scripted = this.baked.script?.visitor.map((channel, index) => {
      return valueAt(channel, index < 2 ? tick : Math.floor(tick + 1e-6));
    });
    return scripted?.[2] ? scripted : (own ?? scripted ?? [0.5, 0.5, 0, 0]);
  }

  /**
   * The x, y and presence of whichever pointer is in control, without the visitor's handovers.
   * @param {number} time
   */
  controllingPointerAt(time) {
    const { script, path, rest, span } = this.baked;
    const own = this.visitorAt(time);
    if (own?.[2]) return own.slice(0, 3);
    const tick = this.tickInLap(time);
    if (script && (tick <= script.end || valueAt(script.visitor[2], tick))) {
      return script.pointer.map((channel) => valueAt(channel, tick));
    }
    if (path) return [...wavePosition(path, span ? time : Math.max(time, 0)), 1];
    return [...(rest ?? this.rawPointerAt(time).slice(0, 2)), 0];
  }

  /**
   * When the visitor arrives or leaves, the gap between the two pointers fades out, so that the pointer never jumps.
   * @param {number} time
   * @param {number} depth Limits how many handovers in quick succession are followed back.
   * @returns {number[]}
   */
  pointerAt(time, depth = 3) {
    const pointer = this.controllingPointerAt(time);
    const handovers = this.visitor.handovers;
    const latest = this.ownTime(handovers[countUpTo(handovers, time + 1e-9, (one) => this.ownTime(one)) - 1]);
    const left = 1 - (time - latest) / HANDOVER_SECONDS;
    if (!(left > 0 && depth)) return pointer;
    const [before, after] = [this.pointerAt(latest - 1e-6, depth - 1), this.controllingPointerAt(latest)];
    // With nowhere to come from, the pointer fades in where it arrives.
    const travel = this.baked.path || this.baked.rest ? 1 : before[2];
    const weight = left * left * (3 - 2 * left);
    return pointer.map((value, index) => value + (before[index] - after[index]) * weight * (index < 2 ? travel : 1));
  }

  /**
   * @param {number[][]} scripted
   * @param {number} time
   */
  lastPress(scripted, time) {
    const own = this.visitor.presses.map(([start, end, x, y, endX, endY]) => {
      return [this.ownTime(start), this.ownTime(end), ...this.inBox(x, y), ...this.inBox(endX, endY)];
    });
    const begun = [...scripted, ...own].filter(([start]) => start <= time + 1e-9);
    return begun.sort((a, b) => a[0] - b[0]).at(-1);
  }
}
