// The keyboard shortcuts.

import { selectedLayer, state, update } from "../core/state.js";
import { removeLayer } from "../panel/structure.js";
import { cancelRecording, discardTake, toggleRecording } from "../stage/take.js";
import { removeEntry } from "../time/entries.js";
import { seek, step, togglePlaying } from "../time/playhead.js";
import { askToExport } from "./export.js";
import { redo, save, saveAs, undo } from "./saving.js";

/** @type {Record<string, (event: KeyboardEvent) => unknown>} With Ctrl, or Command. */
const COMMANDS = {
  s: (event) => (event.shiftKey ? saveAs() : save()),
  z: (event) => (event.shiftKey ? redo() : undo()),
  y: redo,
  e: askToExport,
};

/** @type {Record<string, (event: KeyboardEvent) => unknown>} */
const PLAIN = {
  " ": togglePlaying,
  arrowleft: (event) => step(event.shiftKey ? -10 : -1),
  arrowright: (event) => step(event.shiftKey ? 10 : 1),
  home: () => seek(0),
  end: () => seek(Infinity),
  v: () => update({ tool: "select" }),
  p: () => update({ tool: "perform" }),
  i: () => update({ tool: "inspect" }),
  r: toggleRecording,
  escape: cancel,
  delete: removeSelection,
  backspace: removeSelection,
};

function cancel() {
  if (cancelRecording()) return;
  if (state.selectedEntry) update({ selectedEntry: null });
  else discardTake();
}

/** @param {KeyboardEvent} event */
function removeSelection(event) {
  const layer = selectedLayer();
  // Holding the key down, or pressing it on a control, must not remove the whole layer.
  if (event.repeat || state.tool !== "select") return;
  if (state.selectedEntry) removeEntry(state.selectedEntry);
  else if (layer?.path.length && !document.activeElement?.closest(".control")) removeLayer(layer);
}

export function startShortcuts() {
  // A clicked button does not keep the focus, so that Space plays instead of pressing the button again.
  addEventListener("mousedown", (event) => {
    if (!(event.target instanceof Element) || !event.target.closest("button:not([data-key]), summary")) return;
    event.preventDefault();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  });

  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.altKey || !state.preset || document.querySelector("dialog[open]")) return;
    const key = event.key?.toLowerCase();
    const isCommand = event.ctrlKey || event.metaKey;
    if (!isCommand && state.galleryOpen) {
      if (key === "escape") update({ galleryOpen: false });
      return;
    }
    const action = isCommand ? COMMANDS[key] : PLAIN[key];
    if (!action || (!isCommand && belongsToFocus(key))) return;
    event.preventDefault();
    if (isCommand && (key === "z" || key === "y")) leaveTextField();
    action(event);
  });
}

/** @param {string} key */
function belongsToFocus(key) {
  const focused = document.activeElement;
  if (focused?.matches(".transport select") && key === " ") return false;
  if (focused?.matches("input[type=range]")) return ["arrowleft", "arrowright", "home", "end"].includes(key);
  if (focused?.matches("button:not(.mark), summary, a, input[type=checkbox], input[type=color]")) return key === " ";
  return Boolean(focused?.matches("input, textarea, select"));
}

/** A focused field keeps its typed text, which would hide the result of an undo. */
function leaveTextField() {
  const focused = document.activeElement;
  if (!(focused instanceof HTMLElement) || !focused.matches("input, textarea")) return;
  focused.blur();
  focused.focus();
}
