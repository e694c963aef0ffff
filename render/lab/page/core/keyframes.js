// One keyframe can hold the keys of several tracks. The page treats each track's key as a separate thing.

/** @import { Change, Path, Table } from "./types.js" */

import { state } from "./state.js";
import { leafPaths, same, valueAt, withValue } from "./tables.js";

/**
 * Every setting that a keyframe gives a value to.
 * @param {Table} keyframe
 * @returns {Path[]}
 */
export function settingsIn(keyframe) {
  return leafPaths(keyframe).filter(([key]) => key && key !== "at" && key !== "ease");
}

/**
 * If the changes alter the time or the ease of the selected key, first moves the other tracks' keys out of its keyframe.
 * @param {Change[]} changes
 * @returns {Change[]}
 */
export function withSelectedKeyAlone(changes) {
  const { selectedEntry: path, selectedSetting: setting } = state;
  if (!path || !setting || path.at(-2) !== "keyframe") return changes;
  const keyframe = valueAt(state.table, path);
  const isShared = valueAt(keyframe, setting) !== undefined && settingsIn(keyframe).length > 1;
  const isRetimed = changes.some((change) => ["at", "ease"].some((key) => same(change.path, [...path, key])));
  if (!isShared || !isRetimed) return changes;
  const timing = Object.fromEntries(Object.entries(keyframe).filter(([key]) => key === "at" || key === "ease"));
  return [
    { path, value: withValue(timing, setting, valueAt(keyframe, setting)) },
    { path: path.with(-1, Number(path.at(-1)) + 1), value: withValue(keyframe, setting, null), insert: true },
    ...changes,
  ];
}
