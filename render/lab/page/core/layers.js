// The film's shots and layers: their names, times and boxes.

/** @import { Layer, Path } from "./types.js" */

import { state } from "./state.js";
import { isExpression, same, valueAt } from "./tables.js";

/** @param {Path} path */
export function layerAt(path) {
  return state.preset?.layers.find((layer) => same(layer.path, path));
}

/**
 * A time or position in a layer's timeline as a number. The server evaluates units and expressions.
 * @param {Layer} layer
 * @param {any} written
 * @returns {number}
 */
export function numberIn(layer, written) {
  return typeof written === "number" ? written : (valueAt(layer.numbers, [written]) ?? 0);
}

/**
 * @param {Layer} layer
 * @returns {"preset" | "shot" | "layer" | "mask"}
 */
export function kindOf({ path }) {
  if (path.length === 0) return "preset";
  return path.at(-1) === "mask" ? "mask" : /** @type {"shot" | "layer"} */ (path.at(-2));
}

/** @param {Layer} layer */
export function parentOf(layer) {
  return kindOf(layer) === "preset" ? undefined : layerAt(layer.path.slice(0, kindOf(layer) === "mask" ? -1 : -2));
}

/**
 * @param {Layer} layer
 * @param {"shot" | "layer" | "mask"} kind
 */
export function childrenOf(layer, kind) {
  return (state.preset?.layers ?? []).filter((one) => kindOf(one) === kind && same(parentOf(one)?.path, layer.path));
}

/**
 * A layer's display name: its word or its file's name, or else its preset or effect.
 * @param {Layer} layer
 */
export function titleOf(layer) {
  const table = valueAt(state.table, layer.path) ?? {};
  /** @param {string} name */
  const param = (name) => (isExpression(table.params?.[name]) ? layer.settings.params[name] : table.params?.[name]);
  const file = param("logo") ?? param("image") ?? param("source") ?? param("file");
  const subject = param("word") ?? (typeof file === "string" ? nameOf(file) : null);
  const fallback =
    table.preset ?? layer.effect ?? table.effect ?? table.stack ?? (layer.path.length ? "group" : "film");
  return String(subject ?? fallback).replaceAll("\n", " ");
}

/** @param {string} file */
export function nameOf(file) {
  return file.split(/[/\\]/).at(-1) ?? file;
}

/**
 * The name of the layer's timeline file, if it has one.
 * @param {Layer | undefined} layer
 */
export function timelineFileOf(layer) {
  const file = layer && valueAt(state.table, [...layer.path, "timeline"]);
  return typeof file === "string" ? nameOf(file) : null;
}

/**
 * The layer's position as error messages write it: "shot 2, layer 1".
 * @param {Layer} layer
 */
export function placeOf({ path }) {
  return path
    .map((key) => (typeof key === "number" ? ` ${key + 1}` : `, ${key}`))
    .join("")
    .slice(2);
}

/**
 * @param {Layer} layer
 * @param {number} time
 * @returns {boolean}
 */
export function showsAt(layer, time) {
  const parent = parentOf(layer);
  if (!parent) return true;
  return layer.span !== null && layer.span[0] <= time + 1e-6 && time < layer.span[1] && showsAt(parent, time);
}

/**
 * The value of one of the layer's own keys, such as x, in the picture on the stage.
 * @param {Layer} layer
 * @param {string} name
 * @returns {number}
 */
export function shownValue(layer, name) {
  const path = [...layer.path, name];
  const keyed = state.picture?.keyed.find((one) => same(one.path, path));
  // The server turns lengths and expressions into numbers. A plain number in the table is newer than those.
  const candidates = [keyed?.value, valueAt(state.table, path), valueAt(layer.box, [name]), layer.automatic?.[name]];
  return candidates.find((value) => typeof value === "number") ?? Number(layer.settings[name]);
}

/**
 * In the picture on the stage: the layer's origin in pixels from its centre, and how much click_zoom enlarges it.
 * @param {Layer} layer
 */
export function shownZoom(layer) {
  const zoom = state.picture?.zooms.find((one) => same(one.path, layer.path));
  return zoom ?? { pivot: layer.box?.pivot ?? [0, 0], factor: 1 };
}

/**
 * The transform from fractions of the layer's box to the frame's pixels.
 * @param {Layer} layer
 * @returns {DOMMatrix}
 */
export function frameFromBox(layer) {
  const parent = parentOf(layer);
  if (!parent) return new DOMMatrix().scale(...sizeOf(layer));
  const [width, height] = sizeOf(parent);
  return frameFromBox(parent)
    .scale(1 / width, 1 / height)
    .multiply(parentFromBox(layer));
}

/**
 * The size of a layer's box in pixels, before it is scaled.
 * @param {Layer} layer
 * @returns {[number, number]}
 */
export function sizeOf(layer) {
  return layer.box?.size ?? state.preset?.clip?.size ?? [1, 1];
}

/**
 * The matrix from fractions of a layer's box to its parent's pixels.
 * @param {Layer} layer
 */
export function parentFromBox(layer) {
  if (!layer.box) return new DOMMatrix();
  const { size, reference, offset } = layer.box;
  const { pivot, factor } = shownZoom(layer);
  const value = (/** @type {string} */ name) => shownValue(layer, name);
  return new DOMMatrix()
    .translate(offset[0] + value("x") * reference[0] + pivot[0], offset[1] + value("y") * reference[1] + pivot[1])
    .rotate(value("rotate"))
    .scale(Math.max(value("scale") * factor, 1e-3))
    .translate(-pivot[0], -pivot[1])
    .scale(...size)
    .translate(-0.5, -0.5);
}

/** @typedef {{ x: number, y: number }} Place */

/**
 * Converts fractions of the frame to fractions of a layer's box.
 * @param {Layer} layer
 * @param {Place} place
 * @returns {Place}
 */
export function intoBox(layer, place) {
  const [width, height] = state.preset?.clip?.size ?? [1, 1];
  const { x, y } = frameFromBox(layer)
    .inverse()
    .transformPoint({ x: place.x * width, y: place.y * height });
  return { x, y };
}

/**
 * @param {Layer} layer
 * @param {Place} place
 * @returns {Place}
 */
export function outOfBox(layer, place) {
  const [width, height] = state.preset?.clip?.size ?? [1, 1];
  const { x, y } = frameFromBox(layer).transformPoint(place);
  return { x: x / width, y: y / height };
}
