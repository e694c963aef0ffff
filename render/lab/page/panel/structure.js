// Changes to a film's structure.

/** @import { Change, Layer, Path, Table } from "../core/types.js" */

import { deliver, edit } from "../core/edits.js";
import { childrenOf, kindOf, layerAt, parentOf, showsAt } from "../core/layers.js";
import { onChangeOf, selectedLayer, state, update } from "../core/state.js";
import { entriesAt, valueAt } from "../core/tables.js";
import { complain } from "../core/toast.js";
import { now, seek } from "../time/playhead.js";
import { chooseFile } from "./upload.js";

/** @type {Record<string, Table>} Boxes for new layers that would otherwise cover the whole frame. */
const NEW_BOXES = { text: { y: 0.8, width: 0.7, height: 0.16 }, picture: { width: 0.4, height: 0.4 } };
/** @type {Record<string, Table>} */
const NEW_BOXES_IN_STACKS = { text: { height: "auto" }, picture: { width: 0.3, height: "auto" } };

let wantsToBeSeen = false;

/**
 * Selects a layer, and moves the playhead to a time at which it is visible.
 * @param {Pick<Layer, "path">} layer
 */
export function selectLayer({ path }) {
  wantsToBeSeen = true;
  update({ selectedLayer: path, selectedEntry: null });
}

// A new layer's times are known only once the server has confirmed it.
onChangeOf(
  () => wantsToBeSeen && [state.selectedLayer, state.preset?.version, state.unconfirmed],
  () => {
    const layer = layerAt(state.selectedLayer);
    if (!wantsToBeSeen || !layer || state.unconfirmed) return;
    wantsToBeSeen = false;
    if (layer.span && !showsAt(layer, now()) && !state.playing) seek((layer.span[0] + layer.span[1]) / 2, false);
  },
);

/**
 * @param {Change[]} changes
 * @param {Path} selected  The layer to select afterwards.
 */
function restructure(changes, selected) {
  edit(changes).then(() => selectLayer({ path: selected }), complain);
}

/**
 * Asks for a file first, if the effect requires one.
 * @param {Table} start
 * @param {(table: Table) => void} add
 */
function withWhatItNeeds(start, add) {
  const effect = state.declarations?.effects[start.effect];
  const needed = effect?.needs;
  if (needed && !start.params) chooseFile((name) => add({ ...start, params: { [needed]: name } }));
  else add(effect?.params ? { ...start, params: start.params ?? effect.params } : start);
}

/**
 * Adds a layer to the selected stack, or else over the selected shot, or else over the whole film.
 * @param {Table} start
 * @param {boolean} fillsFrame
 */
export function addLayer(start, fillsFrame = false) {
  let holder = selectedLayer();
  while (holder && kindOf(holder) !== "shot" && (fillsFrame || !holder.settings.stack)) holder = parentOf(holder);
  const list = [...(holder?.path ?? []), "layer"];
  const boxes = holder?.settings.stack ? NEW_BOXES_IN_STACKS : NEW_BOXES;
  withWhatItNeeds(start, (table) => {
    const path = [...list, entriesAt(state.table, list).length];
    restructure([{ path, value: { ...table, ...(!fillsFrame && boxes[table.effect]) }, insert: true }], path);
  });
}

/** @param {Table} start */
export function addShot(start) {
  withWhatItNeeds(start, (table) => {
    const added = deliver("add_shot", { shot: table });
    added.then((index) => index !== null && selectLayer({ path: ["shot", index] }), complain);
  });
}

/** @param {Layer} layer */
export function addMask(layer) {
  const path = [...layer.path, "mask"];
  restructure([{ path, value: { effect: "text", params: { font: "sans-bold" } } }], path);
}

/**
 * @param {Layer} layer
 * @param {number} index  The new index in the layer's list.
 */
export function moveLayer(layer, index) {
  const path = layer.path.with(-1, index);
  const value = valueAt(state.table, layer.path);
  restructure(
    [
      { path: layer.path, value: null },
      { path, value, insert: true },
    ],
    path,
  );
}

/**
 * @param {Layer} layer
 * @returns {void}
 */
export function removeLayer(layer) {
  const parent = parentOf(layer);
  const isLast = parent && childrenOf(parent, "shot").length + childrenOf(parent, "layer").length === 1;
  if (isLast && kindOf(layer) !== "mask" && !parent.effect && !valueAt(state.table, [...parent.path, "preset"])) {
    // A group with nothing in it is not valid.
    return parent.path.length ? removeLayer(parent) : complain("A film needs at least one shot or layer");
  }
  restructure([{ path: layer.path, value: null }], parentOf(layer)?.path ?? []);
}
