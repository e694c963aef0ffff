// The entries of a layer's timeline: pointer keys, taps, messages and keyframes. Their times are the layer's own.

/** @import { Change, Layer, Path, Table } from "../core/types.js" */

import { editOrComplain } from "../core/edits.js";
import { settingsIn } from "../core/keyframes.js";
import { layerAt, numberIn } from "../core/layers.js";
import { clamp, rounded } from "../core/numbers.js";
import { onChangeOf, selectedLayer, state, update } from "../core/state.js";
import { entriesAt, same, valueAt, withValue } from "../core/tables.js";
import { frameSeconds, now, onPlayhead, seekExactly } from "./playhead.js";

/** @type {Record<string, string>} */
export const ENTRY_NAMES = { pointer: "Pointer key", tap: "Tap", message: "Message", keyframe: "Keyframe" };

const NEW_KEYS_EASE = "ease-in-out";
/** A key is previewed this much early if its own time would show something else. */
const JUST_BEFORE_SECONDS = 1e-4;

/**
 * @param {Layer} layer
 * @param {number} sceneTime
 */
export function ownTime(layer, sceneTime = now()) {
  return Math.max(0, rounded(layer.offset + layer.rate * sceneTime));
}

/**
 * @param {Layer} layer
 * @param {Table} entry
 */
export function sceneTimeOf(layer, entry) {
  return (numberIn(layer, entry.at) - layer.offset) / layer.rate;
}

/** @param {string} list */
export function addEntry(list) {
  const layer = selectedLayer();
  if (!layer) return;
  const entry = list === "message" ? { at: ownTime(layer) } : { at: ownTime(layer), x: 0.5, y: 0.5 };
  const change = insertion(layer, list, entry);
  editOrComplain([change]);
  update({ selectedEntry: change.path, tool: "select" });
}

/**
 * Of a keyframe that was selected on one track, only that track's key is removed.
 * @param {Path} path
 */
export function removeEntry(path) {
  const key = same(path, state.selectedEntry) && selectedKey();
  editOrComplain([key ? keyRemoval(key, key.setting) : { path, value: null }]);
  update({ selectedEntry: null });
}

function selectedKey() {
  const { selectedEntry: path, selectedSetting: setting } = state;
  const layer = path?.at(-2) === "keyframe" && layerAt(path.slice(0, -2));
  const entry = path && valueAt(state.table, path);
  return layer && setting && valueAt(entry, setting) !== undefined ? { layer, setting, entry, path } : null;
}

/**
 * The scene time at which the stage shows the selected key's value.
 * That is just before the key if it is at the clip's end, or if a later key of its track has the same time.
 */
function selectedKeyTime() {
  const key = selectedKey();
  const clip = state.preset?.clip;
  if (!key || !clip) return null;
  const isOverridden = keysOf(key.layer, key.setting).some(
    ({ entry, path }) =>
      sceneTimeOf(key.layer, entry) === sceneTimeOf(key.layer, key.entry) &&
      Number(path.at(-1)) > Number(key.path.at(-1)),
  );
  const time = sceneTimeOf(key.layer, key.entry) - (isOverridden ? JUST_BEFORE_SECONDS : 0);
  return clamp(time, clip.start, clip.end - JUST_BEFORE_SECONDS);
}

/** Keeps the playhead on the selected key, and deselects the key when the playhead is moved elsewhere. */
export function followSelectedKey() {
  onChangeOf(selectedKeyTime, () => {
    const time = selectedKeyTime();
    if (time !== null && !state.playing) seekExactly(time);
  });
  onPlayhead("move", () => selectedKey() && selectedKeyTime() !== now() && update({ selectedEntry: null }));
}

/**
 * The change that inserts an entry into a list in time order.
 * @param {Layer} layer
 * @param {string} list
 * @param {Table} entry
 * @returns {Change}
 */
function insertion(layer, list, entry) {
  const earlier = entriesAt(state.table, [...layer.path, list]).findLastIndex(
    (one) => numberIn(layer, one.at) <= entry.at,
  );
  return { path: [...layer.path, list, earlier + 1], value: entry, insert: true };
}

/**
 * The keyframes that give a value to one setting.
 * @param {Layer} layer
 * @param {Path} setting  Relative to the layer, such as ["params", "glow"].
 */
export function keysOf(layer, setting) {
  return entriesAt(state.table, [...layer.path, "keyframe"])
    .map((entry, index) => ({ entry, path: [...layer.path, "keyframe", index] }))
    .filter(({ entry }) => valueAt(entry, setting) !== undefined);
}

/**
 * The selected key, or else the key on the playhead's frame. Of two there, the later one is the one that is drawn.
 * @param {Layer} layer
 * @param {Path} setting
 */
export function keyAtPlayhead(layer, setting) {
  const keys = keysOf(layer, setting).map((key) => ({ ...key, away: Math.abs(sceneTimeOf(layer, key.entry) - now()) }));
  const near = keys.filter(({ away }) => away < frameSeconds() / 2).sort((one, other) => other.away - one.away);
  return keys.find(({ path }) => same(path, selectedKey()?.path)) ?? near.at(-1);
}

/**
 * The latest key at or before the playhead.
 * @param {Layer} layer
 * @param {Path} setting
 */
export function keyBeforePlayhead(layer, setting) {
  const earlier = keysOf(layer, setting).filter(({ entry }) => sceneTimeOf(layer, entry) <= now());
  return earlier.sort((one, other) => numberIn(layer, one.entry.at) - numberIn(layer, other.entry.at)).at(-1);
}

/**
 * The change that sets a value at the playhead. If the setting has keyframes, it changes or adds a key.
 * @param {Layer} layer
 * @param {Path} setting
 * @param {any} value
 * @returns {Change}
 */
export function changeAtPlayhead(layer, setting, value) {
  const key = keyAtPlayhead(layer, setting);
  if (key && value !== null) return { path: [...key.path, ...setting], value };
  const isSteady = value === null || keysOf(layer, setting).length === 0 || ownTime(layer) === 0;
  return isSteady ? { path: [...layer.path, ...setting], value } : newKey(layer, setting, value);
}

/**
 * @param {Layer} layer
 * @param {Path} setting
 * @param {any} value
 */
export function newKey(layer, setting, value) {
  return insertion(layer, "keyframe", withValue({ at: ownTime(layer), ease: NEW_KEYS_EASE }, setting, value));
}

/**
 * The change that removes one setting's key. The keyframe stays if it has values for other settings.
 * @param {{ entry: Table, path: Path }} key
 * @param {Path} setting
 * @returns {Change}
 */
export function keyRemoval({ entry, path }, setting) {
  return { path: settingsIn(entry).length > 1 ? [...path, ...setting] : path, value: null };
}
