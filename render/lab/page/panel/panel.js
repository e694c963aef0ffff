// The panel: the template's variables and the selected layer's controls, in sections by subject.

/** @import { Control, Layer, Path } from "../core/types.js" */
/** @import { Child } from "../core/dom.js" */
/** @import { Row } from "./row.js" */

import { button, element, fill, icon, iconButton } from "../core/dom.js";
import { editOrComplain } from "../core/edits.js";
import { kindOf } from "../core/layers.js";
import { onChange, onChangeOf, selectedLayer, state, update } from "../core/state.js";
import { same, valueAt } from "../core/tables.js";
import { ENTRY_NAMES, removeEntry } from "../time/entries.js";
import { onPlayhead } from "../time/playhead.js";
import { acceptDrops } from "./drop.js";
import { helpStrip, plainLabel } from "./help.js";
import { inspector } from "./inspector.js";
import { layerList } from "./layers.js";
import { row } from "./row.js";
import { soundAddition, soundChange, soundStore, soundsAt } from "./sounds.js";
import { startDiscardKeys } from "./typing.js";
import { chooseFile } from "./upload.js";
import { variableControl, variablePaths, variablePathsInPanelOrder, variableStore } from "./variables.js";

/** @type {Set<string>} The titles of the expanded sections, which stay expanded when another layer is selected. */
const expanded = new Set();

/** @param {HTMLElement} panel */
export function startPanel(panel) {
  const selection = () => [state.preset?.id, selectedLayer()?.path];
  const isPresetSelected = () => !selectedLayer()?.path.length;
  // The slider of a uniform with no declared range follows its value, which must not rebuild the row during a drag.
  const uniforms = () => uniformsOf(selectedLayer()).map((control) => ({ ...control, useful: control.range }));
  const controls = element(
    "div",
    { class: "controls" },
    inspector(),
    part(() => [state.selectedEntry, hasEntry(), state.tool], entrySection),
    part(
      () => [selection(), isPresetSelected() && variablePaths()],
      (add) => [isPresetSelected() && variableSection(add)],
    ),
    part(() => [selection(), selectedLayer()?.effect, uniforms()], effectSections),
    part(selection, layerSections),
    part(
      () => [selection(), soundsAt(selectedLayer()?.path ?? []).length],
      (add) => [!isPresetSelected() && soundSection("Sound of this layer", selectedLayer()?.path ?? [], add)],
    ),
    part(
      () => [state.preset?.id, soundsAt([]).length],
      (add) => [soundSection("Sound", [], add)],
    ),
    part(() => [state.preset?.id, state.preset?.layers.length === 0], optionSections),
  );
  panel.append(layerList(), controls, helpStrip(panel));
  onChangeOf(
    () => [state.selectedEntry, state.tool],
    () => (state.selectedEntry || state.tool === "inspect") && controls.scrollTo(0, 0),
  );
  onChangeOf(selection, () => controls.scrollTo(0, 0));
  startDiscardKeys();
}

/** @typedef {(...details: Parameters<typeof row>) => HTMLElement} AddRow */

/**
 * A part of the panel. Its rows are rebuilt only when `dependencies` change, and otherwise show new values in place.
 * @param {() => unknown} dependencies
 * @param {(add: AddRow) => Child[]} build
 */
function part(dependencies, build) {
  const holder = element("div");
  /** @type {Row[]} */
  let rows = [];
  onChangeOf(dependencies, () => {
    rows = [];
    const sections = build((...details) => {
      rows.push(row(...details));
      return rows[rows.length - 1].element;
    });
    fill(holder, ...sections);
  });
  function refresh() {
    for (const one of rows) one.refresh();
  }
  onChange(refresh);
  onPlayhead("move", () => state.playing || refresh());
  return holder;
}

/**
 * @param {string} title
 * @param {Child[]} shown
 * @param {Child[]} more  Shown only while the section is expanded.
 */
function section(title, shown, more) {
  const summary = element(
    "summary",
    { "aria-label": `More in ${title}` },
    shown.length > 0 && element("span", {}, "More"),
  );
  const details = element("details", { open: expanded.has(title) }, summary, ...more);
  details.ontoggle = () => {
    expanded[details.open ? "add" : "delete"](title);
    update(); // collapsed rows are not kept up to date
  };
  const heading = element("h3", {}, title);
  return element("section", { class: "subject", "data-title": title }, heading, ...shown, more.length > 0 && details);
}

/**
 * A section for each group of the controls.
 * @param {Control[]} controls
 * @param {(control: Control) => boolean} isShown  Whether a control is shown before its section is expanded.
 * @param {(control: Control) => HTMLElement} makeRow
 */
function sections(controls, isShown, makeRow) {
  return [...new Set(controls.map(({ group }) => group))].map((title) => {
    const own = controls.filter(({ group }) => group === title);
    return section(title, own.filter(isShown).map(makeRow), own.filter((control) => !isShown(control)).map(makeRow));
  });
}

/** @param {AddRow} add */
function variableSection(add) {
  const rows = variablePathsInPanelOrder().map((name) =>
    add(variableControl(name), ["vars"], name, { store: variableStore(name) }),
  );
  return section("Variables", rows, []);
}

/** @param {Layer | undefined} layer */
function uniformsOf(layer) {
  return state.preset?.uniforms.find(({ path }) => same(path, layer?.path))?.controls ?? [];
}

/** @param {AddRow} add */
function effectSections(add) {
  const layer = selectedLayer();
  const effect = layer?.effect && state.declarations?.effects[layer.effect];
  if (!layer?.effect || !effect) return [];
  const table = effect.controls.find((control) => control.kind === "table")?.name ?? "";
  const uniforms = uniformsOf(layer);
  const params = effect.controls.filter((control) => control.kind !== "table");
  /** @param {Control} control */
  const settingOf = (control) => ["params", ...(uniforms.includes(control) ? [table] : []), control.name];
  const all = sections(
    params.toSpliced(1, 0, ...uniforms),
    (control) => control.main || valueAt(state.table, [...layer.path, ...settingOf(control)]) !== undefined,
    (control) => add(control, layer.path, settingOf(control), { layer }),
  );
  const about = element("span", { class: "hint title", title: effect.about }, effect.about);
  const heading = element("header", { class: "effect" }, element("h2", {}, plainLabel(layer.effect)), about);
  return [element("div", { class: "look" }, heading, ...all)];
}

/**
 * The keys of a shot or layer itself, as distinct from the parameters of its effect.
 * @param {AddRow} add
 */
function layerSections(add) {
  const layer = selectedLayer();
  if (!layer?.path.length) return [];
  return sections(
    state.declarations?.[kindOf(layer) === "shot" ? "shot" : "layer"] ?? [],
    (control) => valueAt(state.table, [...layer.path, control.name]) !== undefined,
    (control) => add(control, layer.path, [control.name], { layer }),
  );
}

/** @param {AddRow} add */
function optionSections(add) {
  const layer = state.preset?.layers[0];
  return sections(
    state.declarations?.options ?? [],
    (control) => control.main && control.group === "Clip" && control.name !== "seed",
    (control) => add({ ...control, keyframes: false }, [], [control.name], { layer }),
  );
}

/**
 * @param {string} title
 * @param {Path} holder
 * @param {AddRow} add
 */
function soundSection(title, holder, add) {
  const sounds = soundsAt(holder).map((_, index) => {
    const rows = (state.declarations?.sound ?? []).map((control) =>
      add(control, [...holder, "sound", index], [control.name], { store: soundStore(holder, index, control.name) }),
    );
    const remove = () => editOrComplain([soundChange(holder, index, null)]);
    const label = `Remove sound ${index + 1}`;
    rows[0].querySelector(".line")?.append(iconButton("trash", label, remove, { class: "bare square small" }));
    return element("div", { class: "one-sound", role: "group", "aria-label": `${title} ${index + 1}` }, ...rows);
  });
  /** @param {string} file */
  const addSound = (file) => editOrComplain([soundAddition(holder, file)]);
  const addButton = button([icon("plus"), "Add a sound"], () => chooseFile(addSound), { class: "bare add" });
  const made = sounds.length ? section(title, [...sounds, addButton], []) : section(title, [], [addButton]);
  acceptDrops(made, { label: title, takes: "sounds" }, addSound);
  return made;
}

function hasEntry() {
  return Boolean(state.selectedEntry && valueAt(state.table, state.selectedEntry));
}

/**
 * The controls of the keyframe, pointer key, tap or message that is selected on the timeline.
 * @param {AddRow} add
 */
function entrySection(add) {
  const path = state.selectedEntry;
  if (!path || !hasEntry() || state.tool !== "select") return [];
  const list = String(path.at(-2));
  const title = ENTRY_NAMES[list];
  const heading = element(
    "header",
    { class: "row" },
    element("h2", {}, title),
    element("span", { class: "spacer" }),
    iconButton("trash", `Remove this ${title.toLowerCase()}`, () => removeEntry(path)),
    iconButton("close", "Done", () => update({ selectedEntry: null })),
  );
  const rows = (state.declarations?.entries[list] ?? []).map((control) =>
    add(control.name === "at" ? { ...control, useful: undefined } : control, path, [control.name]),
  );
  return [element("section", { class: "entry", "aria-label": title }, heading, ...rows)];
}
