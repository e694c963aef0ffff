// The bar across the top of the page: the open preset's name, and the actions that apply to the whole preset.

import { button, element, icon, iconButton, setAttribute, setText } from "../core/dom.js";
import { hasUnsavedWork } from "../core/edits.js";
import { onChange, state, update } from "../core/state.js";
import { discardPendingInput } from "../panel/typing.js";
import { askToExport, exportStatus } from "./export.js";
import { copyCommandLine, redo, save, saveAs, undo } from "./saving.js";

/** @param {HTMLElement} bar */
export function startBar(bar) {
  const presets = button([icon("grid"), "Presets"], () => update({ galleryOpen: !state.galleryOpen }), {
    class: "bare",
  });
  const name = element("h1");
  const status = element("span", { class: "saved" });
  const offline = element("span", { class: "offline", role: "status" });
  const undoButton = iconButton("undo", "Undo", () => discardPendingInput() || undo());
  const redoButton = iconButton("redo", "Redo", redo);
  const saveAsButton = button("Save as", saveAs, { class: "bare" });
  const actions = element(
    "div",
    { class: "row" },
    exportStatus(),
    undoButton,
    redoButton,
    iconButton("terminal", "Copy the command line", copyCommandLine),
    saveAsButton,
    button("Export", askToExport),
    button("Save", save, { class: "primary" }),
  );
  const logo = element("img", { src: "/page/icon.svg", alt: "", width: 22, height: 22 });
  bar.append(logo, presets, name, status, offline, element("span", { class: "spacer" }), actions);

  onChange(() => {
    const { preset } = state;
    const unsaved = hasUnsavedWork();
    setText(name, preset?.name ?? "lightrender lab");
    setText(status, unsaved ? "Edited" : preset?.hasFile ? "Saved" : "");
    setAttribute(status, "data-unsaved", unsaved);
    setText(offline, state.offline);
    setAttribute(presets, "hidden", !preset);
    setAttribute(presets, "aria-pressed", state.galleryOpen);
    setAttribute(actions, "hidden", !preset);
    setAttribute(saveAsButton, "hidden", !preset?.hasFile);
    setAttribute(undoButton, "aria-disabled", !preset?.canUndo);
    setAttribute(redoButton, "aria-disabled", !preset?.canRedo);
    const title = preset ? `${unsaved ? "• " : ""}${preset.name} – lightrender lab` : "lightrender lab";
    if (document.title !== title) document.title = title;
  });
}
