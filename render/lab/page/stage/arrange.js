// Selects a layer on the picture, and moves, resizes and scales its box. A move snaps to the parent and the siblings.

/** @import { Layer } from "../core/types.js" */

import { drag, element, fill, svg } from "../core/dom.js";
import { editOrComplain } from "../core/edits.js";
import {
  childrenOf,
  frameFromBox,
  intoBox,
  kindOf,
  outOfBox,
  parentFromBox,
  parentOf,
  shownValue,
  shownZoom,
  showsAt,
  sizeOf,
} from "../core/layers.js";
import { clamp, percent, rounded } from "../core/numbers.js";
import { onChangeOf, selectedLayer, state, update } from "../core/state.js";
import { isExpression, valueAt } from "../core/tables.js";
import { say } from "../core/toast.js";
import { amountOf } from "../panel/number-field.js";
import { changeAtPlayhead, keyAtPlayhead } from "../time/entries.js";
import { now, pause } from "../time/playhead.js";
import { placeIn } from "./picture.js";

/** @typedef {{ x: number, y: number }} Point */

const AXES = /** @type {const} */ (["x", "y"]);
const CORNERS = [
  { x: 0, y: 0 },
  { x: 1, y: 0 },
  { x: 1, y: 1 },
  { x: 0, y: 1 },
];
const SIDES = [
  { axis: 0, x: 0, y: 0.5 },
  { axis: 0, x: 1, y: 0.5 },
  { axis: 1, x: 0.5, y: 0 },
  { axis: 1, x: 0.5, y: 1 },
];
const SNAP_SCREEN_PIXELS = 5;
const MIN_SIDE = 0.01; // as a fraction of the parent

/** @param {HTMLElement} frame */
export function startArranging(frame) {
  const overlay = element("div", { class: "overlay box" });
  const guides = fullFrameSvg();
  frame.append(overlay, element("div", { class: "overlay guides" }, guides));
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => fill(guides));

  function shownLayer() {
    const layer = selectedLayer();
    const isArranging = state.tool === "select" && !state.playing;
    return isArranging && layer && isMovable(layer) && showsAt(layer, now()) ? layer : null;
  }

  onChangeOf(
    () => {
      const layer = shownLayer();
      return layer && [layer.path, layer.box?.anchor, CORNERS.map((corner) => outOfBox(layer, corner))];
    },
    () => {
      const layer = shownLayer();
      if (!layer) return fill(overlay);
      /**
       * @param {string} name
       * @param {Point} point
       * @param {(press: PointerEvent) => void} onpointerdown
       */
      const grip = (name, point, onpointerdown) => {
        const { x, y } = outOfBox(layer, point);
        return element("span", { class: `grip ${name}`, style: { left: percent(x), top: percent(y) }, onpointerdown });
      };
      const points = CORNERS.map((corner) => outOfBox(layer, corner)).map(({ x, y }) => `${x},${y}`);
      // The side on which the anchor lies cannot move without moving the layer.
      const sides = SIDES.filter((side) => side[AXES[side.axis]] !== layer.box?.anchor[side.axis]);
      fill(
        overlay,
        fullFrameSvg(svg("polygon", { points: points.join(" ") })),
        ...sides.map((side) => grip(`side-${AXES[side.axis]}`, side, (press) => resize(press, side))),
        ...CORNERS.map((corner) => grip(corner.x === corner.y ? "corner" : "corner mirrored", corner, scale)),
      );
    },
  );

  /** @param {PointerEvent} press */
  function scale(press) {
    const layer = shownLayer();
    if (!layer?.box) return;
    press.stopPropagation();
    const { left, top, width, height } = frame.getBoundingClientRect();
    const [{ pivot }, { size }] = [shownZoom(layer), layer.box];
    const origin = outOfBox(layer, { x: 0.5 + pivot[0] / size[0], y: 0.5 + pivot[1] / size[1] });
    const distance = (/** @type {PointerEvent} */ event) =>
      Math.max(1, Math.hypot(event.clientX - left - origin.x * width, event.clientY - top - origin.y * height));
    const [before, set] = [shownValue(layer, "scale"), setter(layer, "scale")];
    drag(press, (event, gesture) => set(clamp((before * distance(event)) / distance(press), 0.01, 100), gesture));
  }

  /**
   * @param {PointerEvent} press
   * @param {typeof SIDES[0]} side
   */
  function resize(press, side) {
    const layer = shownLayer();
    if (!layer?.box) return;
    press.stopPropagation();
    const [axis, name] = [AXES[side.axis], ["width", "height"][side.axis]];
    const anchor = layer.box.anchor[side.axis];
    const before = layer.box.size[side.axis] / layer.box.reference[side.axis];
    const set = setter(layer, name);
    const boxFromFrame = frameFromBox(layer).inverse();
    const [width, height] = state.preset?.clip?.size ?? [1, 1];
    drag(press, (event, gesture) => {
      const { x, y } = placeIn(frame, event);
      const reached = boxFromFrame.transformPoint({ x: x * width, y: y * height })[axis];
      set(Math.max(MIN_SIDE, (before * (reached - anchor)) / (side[axis] - anchor)), gesture);
    });
  }

  /**
   * @param {PointerEvent} press
   * @param {Layer} layer
   * @param {Layer} parent
   */
  function move(press, layer, parent) {
    const { reference = [1, 1], inStack } = layer.box ?? {};
    const parentSize = sizeOf(parent);
    const pressed = intoBox(parent, placeIn(frame, press));
    const corners = [0, 1].map((end) => outOfBox(parent, { x: end, y: 0 }));
    const screenWidth = Math.hypot(
      (corners[1].x - corners[0].x) * frame.clientWidth,
      (corners[1].y - corners[0].y) * frame.clientHeight,
    );
    const tolerance = (SNAP_SCREEN_PIXELS * parentSize[0]) / screenWidth;

    const movers = AXES.map((axis, index) => {
      const [before, set] = [shownValue(layer, axis), setter(layer, axis)];
      const [own, targets] = [linesOf(layer, axis), snapTargets(layer, parent, axis)];
      // Each is a shift, in the parent's pixels, that aligns the layer with a line. A stacked layer has its slot.
      const snaps = own.flatMap((from) => targets.map((line) => ({ line, shift: line - from })));
      if (inStack)
        snaps.unshift({ line: own[0] + (0.5 - before) * reference[index], shift: (0.5 - before) * reference[index] });
      /**
       * @param {PointerEvent} event
       * @param {string} gesture
       */
      return (event, gesture) => {
        const free = (intoBox(parent, placeIn(frame, event))[axis] - pressed[axis]) * parentSize[index];
        const [nearest] = snaps.toSorted((a, b) => Math.abs(a.shift - free) - Math.abs(b.shift - free));
        const isSnapped = Math.abs(nearest.shift - free) < tolerance && !event.altKey;
        set(before + (isSnapped ? nearest.shift : free) / reference[index], gesture);
        return isSnapped && guide(parent, axis, nearest.line / parentSize[index]);
      };
    });
    drag(press, (event, gesture) => {
      pause();
      fill(guides, ...movers.map((mover) => mover(event, gesture)));
    });
  }

  frame.addEventListener("pointerdown", (press) => {
    if (state.tool !== "select" || press.button !== 0) return;
    const layer = layerUnder(placeIn(frame, press));
    const parent = layer && parentOf(layer);
    update({ selectedLayer: layer?.path ?? [], selectedEntry: null });
    if (layer && parent && isMovable(layer)) move(press, layer, parent);
  });
}

/** @param {SVGElement[]} shapes  In fractions of the frame. */
function fullFrameSvg(...shapes) {
  return svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true }, ...shapes);
}

/**
 * Returns a function that sets one of the layer's keys during a drag. A length such as 30vmin keeps its unit, and an
 * expression is left alone.
 * @param {Layer} layer
 * @param {string} name
 * @returns {(value: number, gesture: string) => void}
 */
function setter(layer, name) {
  const written = valueAt(keyAtPlayhead(layer, [name])?.entry ?? valueAt(state.table, layer.path), [name]);
  if (isExpression(written)) return () => say(`${name} follows an expression, so dragging does not change it`);
  const before = shownValue(layer, name);
  const length = amountOf(written);
  let last = rounded(before, 4);
  return (value, gesture) => {
    if (rounded(value, 4) === last) return;
    last = rounded(value, 4);
    const inUnit = length?.suffix && before && rounded((length.amount * value) / before, 2) + length.suffix;
    editOrComplain([changeAtPlayhead(layer, [name], inUnit || last)], gesture);
  };
}

/**
 * The centre and the two edges of a layer along one axis, in its parent's pixels.
 * @param {Layer} layer
 * @param {"x" | "y"} axis
 */
function linesOf(layer, axis) {
  const matrix = parentFromBox(layer);
  const values = CORNERS.map((corner) => matrix.transformPoint(corner)[axis]);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return [(low + high) / 2, low, high];
}

/**
 * The parent's centre, edges and padding, and the centres and edges of the visible siblings, in the parent's pixels.
 * @param {Layer} layer
 * @param {Layer} parent
 * @param {"x" | "y"} axis
 */
function snapTargets(layer, parent, axis) {
  const side = sizeOf(parent)[AXES.indexOf(axis)];
  const { left = 0, top = 0, right = 0, bottom = 0 } = parent.box?.padding ?? {};
  const padded = axis === "x" ? [left, side - right] : [top, side - bottom];
  const siblings = childrenOf(parent, "layer").filter((one) => one !== layer && showsAt(one, now()));
  return [side / 2, 0, side, ...padded, ...siblings.flatMap((one) => linesOf(one, axis))];
}

/**
 * @param {Layer} parent
 * @param {"x" | "y"} axis
 * @param {number} position  As a fraction of the parent's box.
 */
function guide(parent, axis, position) {
  const [from, to] = [0, 1].map((end) => outOfBox(parent, { x: end, y: end, [axis]: position }));
  return svg("line", { x1: from.x, y1: from.y, x2: to.x, y2: to.y });
}

/**
 * A shot that fills its parent cannot be dragged, so that a slip of the hand does not shift the whole picture.
 * @param {Layer} layer
 */
function isMovable(layer) {
  if (kindOf(layer) !== "shot") return kindOf(layer) !== "preset";
  return ["width", "height", "scale"].some((name) => shownValue(layer, name) !== 1);
}

/**
 * The layer with the smallest box at a point, because a large layer is often transparent where a small one shows
 * through. Among boxes of equal size, the selected layer wins, and then the top one.
 * @param {Point} point
 */
function layerUnder(point) {
  const selected = selectedLayer();
  const area = (/** @type {Layer} */ layer) => {
    const { a, b, c, d } = frameFromBox(layer);
    return Math.round(Math.abs(a * d - b * c));
  };
  const isHit = (/** @type {Layer} */ layer) => {
    const { x, y } = intoBox(layer, point);
    const isSelectable = layer === selected || !(layer.isFilter || kindOf(layer) === "mask");
    return layer.path.length > 0 && isSelectable && showsAt(layer, now()) && x >= 0 && x <= 1 && y >= 0 && y <= 1;
  };
  const hits = (state.preset?.layers ?? []).filter(isHit).reverse();
  const least = Math.min(...hits.map(area));
  const smallest = hits.filter((layer) => area(layer) === least);
  return smallest.find((layer) => layer === selected) ?? smallest[0];
}
