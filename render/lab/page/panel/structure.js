// Changes to a film's structure.

/** @import { Change, Layer, Path, Table } from "../core/types.js" */

import { edit } from "../core/edits.js";
import { kindOf, layerAt, parentOf, showsAt } from "../core/layers.js";
import { onChangeOf, selectedLayer, state, update } from "../core/state.js";
import { entriesAt, valueAt } from "../core/tables.js";
import { complain } from "../core/toast.js";
import { now, seek } from "../time/playhead.js";
import { chooseFile } from "./upload.js";

/** What a plain preset hands to its first shot, when it becomes a film. */
const PICTURE_KEYS = ["effect", "preset", "params", "keyframe", "pointer", "tap", "message", "timeline", "trace_size"];
const NEW_SHOT = { seconds: 3, transition: "fade" };
/** @type {Record<string, Table>} A word or picture that filled the frame would hide what it is laid over. */
const NEW_BOXES = { text: { y: 0.8, width: 0.7, height: 0.16 }, picture: { width: 0.4, height: 0.4 } };

let wantsToBeSeen = false;

/**
 * Selects it, and goes to where it shows.
 * @param {Pick<Layer, "path">} layer
 */
export function selectLayer({ path }) {
  wantsToBeSeen = true;
  update({ selectedLayer: path, selectedEntry: null });
}

// A new layer's times are known only once the server has told of it.
onChangeOf(
  () => wantsToBeSeen && [state.selectedLayer, state.preset?.version, state.unconfirmed],
  () => {
    const layer = layerAt(state.selectedLayer);
    if (!wantsToBeSeen || !layer || state.unconfirmed) return;
    wantsToBeSeen = false;
    if (layer.span && !showsAt(layer, now()) && !state.playing) seek((layer.span[0] + layer.span[1]) / 2);
  },
);

/**
 * @param {Change[]} changes
 * @param {Path} selected  Afterwards.
 */
function restructure(changes, selected) {
  edit(changes).then(() => selectLayer({ path: selected }), complain);
}

/**
 * Asks for a file first, if the effect cannot do without one.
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
 * Over the selected shot, or else over everything.
 * @param {Table} start
 */
export function addLayer(start) {
  let holder = selectedLayer();
  while (holder && kindOf(holder) !== "shot") holder = parentOf(holder);
  const list = [...(holder?.path ?? []), "layer"];
  withWhatItNeeds(start, (table) => {
    const path = [...list, entriesAt(state.table, list).length];
    restructure([{ path, value: { ...table, ...NEW_BOXES[table.effect] }, insert: true }], path);
  });
}

/** @param {Table} start */
export function addShot(start) {
  withWhatItNeeds(start, (table) => {
    const { clip, layers = [] } = state.preset ?? {};
    /** @type {Change[]} */
    const changes = [];
    let count = entriesAt(state.table, ["shot"]).length;
    if (count === 0 && clip && (layers[0].effect || state.table.preset)) {
      const moved = PICTURE_KEYS.filter((key) => key in state.table);
      const first = { seconds: clip.end, ...Object.fromEntries(moved.map((key) => [key, state.table[key]])) };
      changes.push(...[...moved, "seconds"].map((key) => ({ path: [key], value: null })));
      changes.push({ path: ["shot"], value: [first] });
      count = 1;
    }
    const path = ["shot", count];
    restructure([...changes, { path, value: { ...NEW_SHOT, ...table }, insert: true }], path);
  });
}

/** @param {Layer} layer */
export function addMask(layer) {
  const path = [...layer.path, "mask"];
  restructure([{ path, value: { effect: "text", params: { font: "sans-bold" } } }], path);
}

/**
 * @param {Layer} layer
 * @param {number} index  In its list.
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

/** @param {Layer} layer */
export function removeLayer(layer) {
  restructure([{ path: layer.path, value: null }], parentOf(layer)?.path ?? []);
}
