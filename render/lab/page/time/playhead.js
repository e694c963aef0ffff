// The playhead. The page owns the time, and requests a picture from the server whenever it changes.

/** @import { Clip } from "../core/types.js" */

import { onMessage, tell } from "../core/connection.js";
import { clamp } from "../core/numbers.js";
import { onChangeOf, state, update } from "../core/state.js";

const SHORTEST_MILLISECONDS = 8;

/** @type {number | null} Null until the first picture arrives, which is of the best moment. */
let time = null;
let isChosen = false; // whether the user set the time by scrubbing or stepping
/** While playing: a scene time, and the reading of the page's clock at that time. */
let anchor = { time: 0, milliseconds: 0 };
let timer = 0;

/** @type {Record<"move" | "end", (() => void)[]>} */
const listeners = { move: [], end: [] };

/**
 * @param {"move" | "end"} event  At "end", playback has reached the clip's end, and has not yet looped.
 * @param {() => void} listener
 */
export function onPlayhead(event, listener) {
  listeners[event].push(listener);
}

/** The time of the frame under the playhead. */
export function now() {
  return time ?? state.preset?.clip?.start ?? 0;
}

export function isPlayheadChosen() {
  return isChosen;
}

/** The time at this instant, which while playing lies between frames. */
export function instant() {
  const clip = state.preset?.clip;
  if (!state.playing || !clip) return now();
  return anchor.time + ((performance.now() - anchor.milliseconds) / 1000) * clip.speed * state.playbackSpeed;
}

/** Scene seconds from one frame to the next. */
export function frameSeconds() {
  const clip = state.preset?.clip;
  return clip ? clip.speed / clip.fps : 1;
}

/**
 * Goes to the nearest frame.
 * @param {number} wanted
 * @param {boolean} chosen  Whether the user chose this time, so that a recording should begin at it.
 */
export function seek(wanted, chosen = true) {
  const clip = state.preset?.clip;
  if (!clip) return;
  const frames = Math.round((clip.end - clip.start) / frameSeconds());
  seekExactly(timeOf(clamp(Math.round((wanted - clip.start) / frameSeconds()), 0, frames - 1), clip));
  isChosen = chosen;
}

/**
 * Goes to a time that may lie between frames, such as that of a key.
 * @param {number} moment
 */
export function seekExactly(moment) {
  anchor = { time: moment, milliseconds: performance.now() };
  moveTo(moment);
}

/** @param {number} frames */
export function step(frames) {
  pause();
  seek(now() + frames * frameSeconds());
}

export function play() {
  const clip = state.preset?.clip;
  if (state.playing || !clip) return;
  const isAtEnd = now() > clip.end - 1.5 * frameSeconds();
  seek(isAtEnd ? clip.start : now());
  update({ playing: true });
  timer = setTimeout(advance);
}

export function pause() {
  if (!state.playing) return;
  clearTimeout(timer);
  update({ playing: false });
  seek(now(), false);
}

export function togglePlaying() {
  if (state.playing) pause();
  else play();
}

/** @param {number} playbackSpeed */
export function setPlaybackSpeed(playbackSpeed) {
  anchor = { time: instant(), milliseconds: performance.now() };
  update({ playbackSpeed });
}

function advance() {
  const clip = state.preset?.clip;
  if (!clip) return pause();
  // Slow playback shows the moments between frames, so that it stays smooth.
  const stride = Math.min(state.playbackSpeed, 1);
  const strides = (instant() - clip.start) / frameSeconds() / stride + 1e-6;
  // Wake once per frame of the clip. Waking for every screen refresh costs a tenth of a core without a GPU.
  const milliseconds = (1000 * stride * (1 - (strides % 1))) / clip.fps / state.playbackSpeed;
  timer = setTimeout(advance, Math.max(Math.ceil(milliseconds), SHORTEST_MILLISECONDS));
  if (instant() >= clip.end) {
    for (const listener of listeners.end) listener();
    if (state.looping) return seek(clip.start);
    pause();
    return seek(clip.end, false); // fast playback may have skipped the last frames
  }
  moveTo(timeOf(Math.floor(strides) * stride, clip));
}

/**
 * @param {number} frame
 * @param {Clip} clip
 */
function timeOf(frame, clip) {
  return clip.start + (frame * clip.speed) / clip.fps;
}

/** @param {number} moment */
function moveTo(moment) {
  isChosen = true;
  if (moment === time) return;
  time = moment;
  for (const listener of listeners.move) listener();
  requestPicture();
}

function requestPicture() {
  if (state.preset) tell("show", { document: state.preset.id, time });
}

export function startPlayhead() {
  onChangeOf(
    () => state.preset?.id,
    () => {
      pause();
      time = null;
      isChosen = false;
      requestPicture();
    },
  );
  onMessage("hello", requestPicture);
  document.addEventListener("visibilitychange", () => document.hidden && pause());
  onChangeOf(
    () => [state.preset?.clip?.start, state.preset?.clip?.end],
    () => {
      const clip = state.preset?.clip;
      if (clip && time !== null && (time < clip.start || time >= clip.end)) seek(time);
    },
  );
  onChangeOf(
    () => state.picture === null,
    () => {
      if (time === null && state.picture) seek(state.picture.time, false);
    },
  );
}
