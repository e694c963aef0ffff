// The page's state. `update` changes it, and then runs every listener that `onChange` registered.

/** @import { Declarations, Export, Layer, Path, Picture, Preset, Problem, Table } from "./types.js" */

export const state = {
  connected: false,
  /** Why there is no connection, and what to do about it. Empty while connected. */
  offline: "",
  /** Whether the server has sent its first state message. */
  told: false,
  folder: "",
  /** @type {Declarations | null} */
  declarations: null,
  /** @type {Preset | null} */
  preset: null,
  /** @type {Table} The preset's table, with the edits that the server has not yet confirmed. */
  table: {},
  unconfirmed: 0,
  /** @type {Export | null} */
  export: null,
  /** @type {Picture | null} The picture on the stage. */
  picture: null,
  /** @type {{ version: number, problem: Problem } | null} Why the latest scene cannot be drawn. */
  failure: null,
  galleryOpen: false,
  /** @type {"select" | "perform" | "inspect"} */
  tool: "select",
  /** @type {Path} */
  selectedLayer: [],
  /** @type {Path | null} A keyframe, pointer key, tap or message. */
  selectedEntry: null,
  /** @type {Path | null} If a keyframe is selected, the setting on whose track it was selected. */
  selectedSetting: null,
  /** @type {[number, number] | null} The point that is being inspected. */
  probe: null,
  /** @type {Path[]} Parameters that the preview shows at 0. */
  partsOff: [],
  playing: false,
  looping: true,
  playbackSpeed: 1,
  muted: false,
  /** @type {"off" | "armed" | "on"} */
  recording: "off",
  /** Whether the stage shows performed input that is not in the preset. */
  rehearsing: false,
};

/** @type {(() => void)[]} */
const listeners = [];
let scheduled = false;

/** @param {() => void} listener */
export function onChange(listener) {
  listeners.push(listener);
}

/** @param {Partial<typeof state>} changes */
export function update(changes = {}) {
  Object.assign(state, changes);
  if (scheduled) return;
  scheduled = true;
  queueMicrotask(() => {
    scheduled = false;
    for (const listener of listeners) listener();
  });
}

/**
 * Runs `draw` only when the result of `madeFrom` has changed.
 * @param {() => unknown} madeFrom
 * @param {() => void} draw
 */
export function onChangeOf(madeFrom, draw) {
  /** @type {string | null} */
  let drawn = null;
  onChange(() => {
    const now = JSON.stringify(madeFrom() ?? null);
    if (now === drawn) return;
    drawn = now;
    draw();
  });
}

/** Whether the stage shows something that a saved or exported file would not have. */
export function hasPreviewOnlyChanges() {
  return state.rehearsing || state.partsOff.length > 0;
}

/** @returns {Layer | undefined} */
export function selectedLayer() {
  const layers = state.preset?.layers ?? [];
  return layers.find((layer) => String(layer.path) === String(state.selectedLayer)) ?? layers[0];
}
