// Reads and changes the preset's table in the same way as tables.py.

/** @import { Change, Path, Table } from "./types.js" */

/**
 * @param {any} table
 * @param {Path} path
 * @returns {any} Undefined if the path does not exist.
 */
export function valueAt(table, path) {
  return path.reduce((holder, key) => (holder && Object.hasOwn(holder, key) ? holder[key] : undefined), table);
}

/**
 * @param {any} table
 * @param {Path} path
 * @returns {Table[]} The entries of a list, or none if a half-edited file has something else there.
 */
export function entriesAt(table, path) {
  const entries = valueAt(table, path);
  return Array.isArray(entries) ? entries : [];
}

/**
 * @param {Table} table
 * @param {Change[]} changes
 * @returns {Table}
 */
export function changed(table, changes) {
  return changes.reduce((before, change) => withValue(before, change.path, change.value, change.insert), table);
}

/**
 * Returns a copy with another value. Null removes the value, and any table or list that becomes empty.
 * @param {any} holder
 * @param {Path} path
 * @param {any} value
 * @returns {any}
 */
export function withValue(holder, [key, ...rest], value, insert = false) {
  if (rest.length) {
    const inner = withValue(holder?.[key], rest, value, insert);
    value = Object.keys(inner).length || typeof key === "number" ? inner : null;
  }
  if (typeof key === "string") {
    const table = { ...holder, [key]: value };
    if (value === null) delete table[key];
    return table;
  }
  const entries = Array.isArray(holder) ? holder : [];
  const removed = insert && !rest.length ? 0 : 1;
  return value === null ? entries.toSpliced(key, removed) : entries.toSpliced(key, removed, value);
}

/**
 * @param {unknown} one
 * @param {unknown} other
 */
export function same(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

/**
 * @param {unknown} value
 * @returns {value is string} Whether the value holds a `{{ }}` expression.
 */
export function isExpression(value) {
  return typeof value === "string" && value.includes("{{");
}

/**
 * @param {unknown} value
 * @returns {value is Table}
 */
export function isTable(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * The path of every value inside a table that is not itself a table.
 * @param {unknown} value
 * @returns {Path[]}
 */
export function leafPaths(value) {
  if (!isTable(value)) return [[]];
  return Object.entries(value).flatMap(([key, inner]) => leafPaths(inner).map((path) => [key, ...path]));
}
