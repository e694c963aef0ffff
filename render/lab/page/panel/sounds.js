// The sounds of the preset or of a layer. A preset may give one sound or a list, and each as a table or a file name.

/** @import { Change, Path, Table } from "../core/types.js" */

import { state } from "../core/state.js";
import { valueAt, withValue } from "../core/tables.js";

/**
 * @param {Path} holder
 * @returns {Table[]}
 */
export function soundsAt(holder) {
  const given = [valueAt(state.table, [...holder, "sound"]) ?? []].flat();
  return given.map((sound) => (typeof sound === "string" ? { file: sound } : sound));
}

/**
 * Replaces a sound, or removes it with null.
 * @param {Path} holder
 * @param {number} index
 * @param {Table | null} value
 * @returns {Change}
 */
export function soundChange(holder, index, value) {
  const path = [...holder, "sound"];
  return { path: Array.isArray(valueAt(state.table, path)) ? [...path, index] : path, value };
}

/**
 * @param {Path} holder
 * @param {string} file
 * @returns {Change}
 */
export function soundAddition(holder, file) {
  const path = [...holder, "sound"];
  const given = valueAt(state.table, path);
  if (Array.isArray(given)) return { path: [...path, given.length], value: { file }, insert: true };
  return { path, value: given === undefined ? file : [given, file] };
}

/**
 * @param {Path} holder
 * @param {number} index
 * @param {string} key
 * @returns {import("./row.js").Store}
 */
export function soundStore(holder, index, key) {
  return {
    read: () => soundsAt(holder)[index]?.[key],
    write(value) {
      const isRemoval = key === "file" && value === null;
      return [soundChange(holder, index, isRemoval ? null : withValue(soundsAt(holder)[index], [key], value))];
    },
  };
}
