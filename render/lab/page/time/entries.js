// The entries of a layer's timeline: pointer keys, taps, messages and keyframes. Their times are the layer's own.

/** @import { Change, Layer, Path, Table } from "../core/types.js" */

import { editOrComplain } from "../core/edits.js";
import { rounded, secondsOf } from "../core/numbers.js";
import { selectedLayer, state, update } from "../core/state.js";
import { entriesAt, leafPaths, valueAt, withValue } from "../core/tables.js";
import { frameSeconds, now } from "./playhead.js";

/** @type {Record<string, string>} */
export const ENTRY_NAMES = { pointer: "Pointer key", tap: "Tap", message: "Message", keyframe: "Keyframe" };

const NEW_KEYS_EASE = "ease-in-out";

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
  return (secondsOf(entry.at) - layer.offset) / layer.rate;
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

/** @param {Path} path */
export function removeEntry(path) {
  editOrComplain([{ path, value: null }]);
  update({ selectedEntry: null });
}

/**
 * The change that inserts an entry into a list in time order.
 * @param {Layer} layer
 * @param {string} list
 * @param {Table} entry
 * @returns {Change}
 */
function insertion(layer, list, entry) {
  const earlier = entriesAt(state.table, [...layer.path, list]).findLastIndex((one) => secondsOf(one.at) <= entry.at);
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
 * @param {Layer} layer
 * @param {Path} setting
 */
export function keyAtPlayhead(layer, setting) {
  return keysOf(layer, setting).find(({ entry }) => Math.abs(sceneTimeOf(layer, entry) - now()) < frameSeconds() / 2);
}

/**
 * Every setting that a keyframe gives a value to.
 * @param {Table} keyframe
 * @returns {Path[]}
 */
export function settingsIn(keyframe) {
  return leafPaths(keyframe).filter(([key]) => key && key !== "at" && key !== "ease");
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
