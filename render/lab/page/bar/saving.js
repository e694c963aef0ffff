// Saving, undo and redo, and copying the command line.

import { ask } from "../core/connection.js";
import { labelled, openDialog } from "../core/dialog.js";
import { element } from "../core/dom.js";
import { finishTyping, hasUnsavedWork } from "../core/edits.js";
import { hasPreviewOnlyChanges, state, update } from "../core/state.js";
import { complain, say } from "../core/toast.js";
import { cancelRecording } from "../stage/take.js";
import { now } from "../time/playhead.js";

export function undo() {
  if (!cancelRecording()) stepThroughHistory("undo");
}

export function redo() {
  stepThroughHistory("redo");
}

/** @param {"undo" | "redo"} way */
function stepThroughHistory(way) {
  finishTyping();
  update({ selectedEntry: null });
  ask(way).catch(complain);
}

/** @returns {Promise<boolean>} Whether it was saved. */
export async function save() {
  finishTyping();
  if (!state.preset?.hasFile) return saveAs();
  try {
    sayWritten(`Saved ${await ask("save")}`);
    return true;
  } catch (error) {
    complain(error);
    return false;
  }
}

/** @param {string} news */
function sayWritten(news) {
  say(hasPreviewOnlyChanges() ? `${news} (without unrecorded input, and with all parts on)` : news);
}

export function saveAs() {
  finishTyping();
  const name = element("input", { value: state.preset?.hasFile ? `${stem()}-2` : stem(), required: true });
  const where = element("p", { class: "hint" }, `In ${state.folder}`);
  const saved = openDialog("Save as a new preset", [labelled("Name", name), where], {
    Save: async () => sayWritten(`Saved ${await ask("save", { name: name.value })}`),
  });
  name.select();
  return saved;
}

/** The open preset's name without its extension, as a default name for new files. */
export function stem() {
  return (state.preset?.name ?? "").replace(/\.(toml|json)$/i, "").replace("/", "-");
}

/** @returns {Promise<"saved" | "discard" | "cancel">} */
export async function askAboutUnsavedWork() {
  finishTyping();
  if (!hasUnsavedWork()) return "saved";
  let discard = false;
  const question = element("p", {}, `${state.preset?.name} has changes that are not saved.`);
  const answered = await openDialog("Save your changes?", [question], {
    Discard: () => (discard = true),
    Save: () => {},
  });
  if (discard) return "discard";
  return answered && (await save()) ? "saved" : "cancel";
}

export async function copyCommandLine() {
  finishTyping();
  try {
    const line = await ask("command_line", { time: now() });
    await navigator.clipboard.writeText(line);
    sayWritten(`Copied: ${line}`);
  } catch (error) {
    complain(error);
  }
}
