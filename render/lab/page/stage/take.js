// The take: input that is performed on the stage, and previewed by the server as it happens.
// A recording is kept when it ends. A rehearsal stays on the stage, even while paused, until it is kept or cleared.

/** @import { Layer, Table } from "../core/types.js" */

import { onMessage, tell } from "../core/connection.js";
import { deliver } from "../core/edits.js";
import { parentOf } from "../core/layers.js";
import { onChangeOf, selectedLayer, state, update } from "../core/state.js";
import { complain, say } from "../core/toast.js";
import { frameSeconds, instant, isPlayheadChosen, now, onPlayhead, pause, seek } from "../time/playhead.js";

/**
 * @typedef {object} Take
 * @property {Layer} layer
 * @property {number} since  In scene time.
 * @property {number} latest  The scene time of the latest event.
 * @property {Record<string, Table[]>} events  The entries of each of the timeline's lists, in the layer's own time.
 */

/** @type {Take | null} */
let take = null;

/** The selected layer or, if nothing in it responds to input, its nearest ancestor that does. */
export function performer() {
  let layer = state.recording === "on" && take ? take.layer : selectedLayer();
  while (layer?.path.length && layer.reads.length === 0) layer = parentOf(layer);
  return layer;
}

/** @param {string} list */
export function isRead(list) {
  const drawsCursor = list === "pointer" && state.table.cursor === true;
  return drawsCursor || Boolean(performer()?.reads.includes(list));
}

/** The take's last pointer sample, if its pointer is on the stage. */
export function lastSample() {
  const sample = take?.events.pointer.at(-1);
  return sample && !sample.away ? sample : null;
}

/** Whether the take's pointer is pressed. */
export function isPressed() {
  return take?.events.pointer.findLast((sample) => "down" in sample)?.down === true;
}

/**
 * Adds entries at this instant, starting a take if there is none.
 * @param {Record<string, Table>} entries  By the name of their list.
 */
export function perform(entries) {
  const layer = performer();
  const lists = Object.keys(entries).filter(isRead);
  if (!layer || lists.length === 0) return;
  const time = state.recording === "armed" ? now() : Math.min(instant(), spanOf(layer)[1]);
  if (take && String(take.layer.path) !== String(layer.path)) discardTake();
  if (!take) {
    take = { layer, since: time, latest: time, events: { pointer: [], tap: [], message: [] } };
    update(state.recording === "armed" ? { recording: "on" } : { rehearsing: true });
    preview(take);
  } else if (time < take.latest - frameSeconds()) {
    // The playhead has gone back. The pointer's later path is replaced, and taps and messages stay.
    take.events.pointer = take.events.pointer.filter(({ at }) => at < ownTime(layer, time));
    Object.assign(take, { since: Math.min(take.since, time), latest: time });
    preview(take);
  }
  take.latest = Math.max(take.latest, time);
  const at = ownTime(take.layer, take.latest);
  const events = Object.fromEntries(lists.map((list) => [list, [{ at, ...entries[list] }]]));
  for (const list of lists) take.events[list].push(...events[list]);
  tell("play", { events });
}

/**
 * Writes the take into the preset.
 * @param {number} [until]  The scene time at which it ends.
 */
export function keepTake(until = now()) {
  if (!take) return;
  const end = state.rehearsing ? take.latest : Math.max(take.latest, until);
  const details = { ...detailsOf(take), until: ownTime(take.layer, end) };
  deliver("keep_take", details).then(() => say("The take is kept"), complain);
  endTake();
  // The hand may still be on the stage, and must not play over the replay.
  update({ tool: "select" });
}

export function discardTake() {
  if (take) tell("perform", { since: null });
  endTake();
}

/** Abandons a recording, and leaves the preset as it was. Returns whether there was one. */
export function cancelRecording() {
  if (state.recording === "off") return false;
  const since = take?.since ?? now();
  if (take) say("The take is cancelled");
  discardTake();
  pause();
  seek(since, false);
  update({ tool: "select" });
  return true;
}

export function toggleRecording() {
  if (state.recording === "on") {
    keepTake();
    pause();
  } else if (state.recording === "armed") {
    update({ recording: "off" });
  } else {
    const [start, end] = spanOf(performer());
    const beginsHere = !state.playing && isPlayheadChosen() && start <= now() && now() < end;
    discardTake();
    pause();
    if (!beginsHere) seek(start + 0.499 * frameSeconds(), false); // the first frame that shows the layer
    update({ tool: "perform", recording: "armed" });
  }
}

function endTake() {
  take = null;
  update({ recording: "off", rehearsing: false });
}

/** @param {Take} take */
function detailsOf({ layer, since, events }) {
  return { layer: layer.path, since: ownTime(layer, since), events, rehearsal: state.rehearsing };
}

/** @param {Take} take */
function preview(take) {
  tell("perform", detailsOf(take));
}

/**
 * Unlike the time of a key that is placed by hand, this is not rounded.
 * @param {Layer} layer
 * @param {number} sceneTime
 */
function ownTime(layer, sceneTime) {
  return Math.max(0, layer.offset + layer.rate * sceneTime);
}

/**
 * The part of the clip in which a layer is visible.
 * @param {Layer | undefined} layer
 * @returns {[number, number]}
 */
function spanOf(layer) {
  const parent = layer && parentOf(layer);
  if (!parent) return [state.preset?.clip?.start ?? 0, state.preset?.clip?.end ?? 0];
  const [start, end] = spanOf(parent);
  const [ownStart, ownEnd] = layer.span ?? [start, end];
  return ownStart < end && ownEnd > start ? [Math.max(start, ownStart), Math.min(end, ownEnd)] : [start, end];
}

export function startTakes() {
  onPlayhead("move", () => {
    if (!take || state.recording !== "on") return;
    const end = spanOf(take.layer)[1];
    if (now() >= end) keepTake(end);
    else if (now() < take.latest - 2 * frameSeconds()) keepTake(); // the user has jumped back
  });
  onPlayhead("end", () => {
    if (take && state.recording === "on") keepTake(spanOf(take.layer)[1]);
    else if (state.looping && take) discardTake();
  });
  onChangeOf(
    () => [state.playing, state.tool],
    () => {
      if (state.recording === "on" && (!state.playing || state.tool !== "perform")) keepTake();
      if (state.tool !== "perform") update({ recording: "off" });
    },
  );
  // A layer is known by its path, which no longer holds once layers have been added, moved or removed.
  onChangeOf(
    () => [state.preset?.id, state.preset?.layers.map(({ path, effect }) => [path, effect])],
    () => {
      discardTake();
      update({ partsOff: [] });
    },
  );
  onMessage("hello", () => take && preview(take));
}
