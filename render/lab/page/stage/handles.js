// Draggable handles on the picture for a layer's pointer keys or taps, shown while one of those is selected.

/** @import { Layer, Table } from "../core/types.js" */

import { button, drag, element, fill, svg } from "../core/dom.js";
import { editOrComplain } from "../core/edits.js";
import { intoBox, layerAt, numberIn, outOfBox } from "../core/layers.js";
import { clamp, percent, rounded } from "../core/numbers.js";
import { onChangeOf, state, update } from "../core/state.js";
import { entriesAt, isTable, same } from "../core/tables.js";
import { placeIn } from "./picture.js";

/** @param {HTMLElement} frame */
export function startHandles(frame) {
  const overlay = element("div", { class: "overlay" });
  frame.append(overlay);

  function shownList() {
    const list = state.selectedEntry?.slice(0, -1) ?? [];
    return state.tool === "select" && ["pointer", "tap"].includes(String(list.at(-1))) ? list : null;
  }

  function shownLayer() {
    const list = shownList();
    return list && layerAt(list.slice(0, -1));
  }

  onChangeOf(
    () => [state.selectedEntry, state.tool, entriesAt(state.table, shownList() ?? []), shownLayer()?.numbers],
    () => {
      const list = shownList();
      const layer = shownLayer();
      if (!list || !layer) return fill(overlay);
      const isPath = list.at(-1) === "pointer";
      const keys = entriesAt(state.table, list)
        .map((entry, index) => ({ entry, path: [...list, index], at: numberIn(layer, entry.at) }))
        .filter(({ entry }) => isTable(entry) && (!isPath || "x" in entry))
        .map(({ entry, path, at }) => ({ path, at, ...placeOf(layer, entry) }))
        .sort((one, other) => one.at - other.at);
      const points = keys.map(({ x, y }) => `${x},${y}`).join(" ");
      const line = svg(
        "svg",
        { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true },
        isPath && svg("polyline", { points }),
      );
      const handles = keys.map(({ path, at, x, y }) =>
        button(null, () => update({ selectedEntry: path }), {
          class: "handle",
          tabindex: -1,
          "aria-label": `Place at ${at.toFixed(2)} s`,
          "aria-pressed": same(path, state.selectedEntry),
          style: { left: percent(clamp(x, 0, 1)), top: percent(clamp(y, 0, 1)) },
          /** @param {PointerEvent} press */
          onpointerdown: (press) => {
            press.stopPropagation();
            drag(press, (event, gesture) => {
              const place = Object.entries(intoBox(layer, placeIn(frame, event)));
              update({ selectedEntry: path });
              editOrComplain(
                place.map(([axis, value]) => ({ path: [...path, axis], value: rounded(clamp(value, -1, 2)) })),
                gesture,
              );
            });
          },
        }),
      );
      // The selected handle comes last, so that it lies over any others at the same place.
      const isSelected = (/** @type {HTMLElement} */ handle) => Number(handle.ariaPressed === "true");
      fill(overlay, line, ...handles.sort((one, other) => isSelected(one) - isSelected(other)));
    },
  );
}

/**
 * An entry's position in the frame.
 * @param {Layer} layer
 * @param {Table} entry
 */
function placeOf(layer, entry) {
  return outOfBox(layer, { x: numberIn(layer, entry.x ?? 0.5), y: numberIn(layer, entry.y ?? 0.5) });
}
