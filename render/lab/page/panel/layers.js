// The list of shots and layers, with buttons to add, select, reorder, hide and remove them.

/** @import { Layer } from "../core/types.js" */

import { button, element, fill, iconButton } from "../core/dom.js";
import { editOrComplain } from "../core/edits.js";
import { childrenOf, kindOf, parentOf, placeOf, titleOf } from "../core/layers.js";
import { onChangeOf, selectedLayer, state } from "../core/state.js";
import { same, valueAt } from "../core/tables.js";
import { addLayer, addMask, addShot, moveLayer, removeLayer, selectLayer } from "./structure.js";

export function layerList() {
  const list = element("ul");
  const menus = element("div", { class: "row" });
  const heading = element(
    "header",
    { class: "row" },
    element("h2", {}, "Layers"),
    element("span", { class: "spacer" }),
    menus,
  );
  onChangeOf(
    () => [state.declarations !== null, Boolean(selectedLayer()?.path.length)],
    () => fill(menus, menu("Shot", addShot), menu("Layer", addLayer)),
  );
  onChangeOf(
    () => [
      selectedLayer()?.path,
      state.preset?.layers.map((one) => [one.path, one.effect, titleOf(one), one.settings.hidden, one.settings.stack]),
    ],
    () => {
      const layers = state.preset?.layers ?? [];
      list.hidden = layers.length < 2;
      fill(list, ...(layers.length ? items(layers[0], 0) : []));
      list.querySelector(".selected")?.scrollIntoView({ block: "nearest" });
    },
  );
  return element("section", { class: "layers", "aria-label": "Layers" }, heading, list);
}

/**
 * A menu of the effects and presets that can be added.
 * @param {"Shot" | "Layer"} what
 * @param {(start: { effect?: string, preset?: string }) => void} add
 */
function menu(what, add) {
  /**
   * @param {string} label
   * @param {string[]} names
   */
  const group = (label, names) => element("optgroup", { label }, ...names.map((name) => element("option", {}, name)));
  const stacks = state.declarations?.stacks ?? {};
  const made = element(
    "select",
    { class: "bare", "aria-label": `Add a ${what.toLowerCase()}` },
    element("option", { value: "", hidden: true }, `+ ${what}`),
    group("Effects", Object.keys(state.declarations?.effects ?? {})),
    what === "Layer" && group("Stacks", Object.keys(stacks)),
    group("Presets", state.declarations?.presets ?? []),
  );
  made.onchange = () => {
    add(stacks[made.value] ?? (made.value.includes("/") ? { preset: made.value } : { effect: made.value }));
    made.value = "";
    made.blur();
  };
  return made;
}

/**
 * The list items of a layer and its descendants. The top layer comes first, but shots and stacked layers keep their order.
 * @param {Layer} layer
 * @param {number} depth
 * @returns {HTMLElement[]}
 */
function items(layer, depth) {
  const isPreset = kindOf(layer) === "preset";
  const layers = childrenOf(layer, "layer");
  const inside = [
    ...childrenOf(layer, "mask"),
    ...(layer.settings.stack ? layers : layers.toReversed()),
    ...childrenOf(layer, "shot"),
  ];
  const below = inside.flatMap((one) => items(one, isPreset ? 0 : depth + 1));
  if (!isPreset) return [item(layer, depth), ...below];
  return [...below, item(layer, 0)];
}

/**
 * @param {Layer} layer
 * @param {number} depth
 */
function item(layer, depth) {
  const kind = kindOf(layer);
  const title = titleOf(layer);
  const isSelected = same(layer.path, selectedLayer()?.path);
  const isHidden = layer.settings.hidden === true;
  const tag = {
    preset: layer.effect ? "base" : "all",
    shot: `shot ${Number(layer.path.at(-1)) + 1}`,
    mask: "mask",
    layer: layer.effect,
  }[kind];
  const name = button(
    [element("span", { class: "title" }, title), tag !== title && element("span", { class: "hint" }, tag)],
    () => selectLayer(layer),
    {
      class: "bare name",
      "aria-pressed": isSelected,
      "data-key": `layer ${layer.path}`,
      title: placeOf(layer) || null,
    },
  );
  const hide = () => editOrComplain([{ path: [...layer.path, "hidden"], value: isHidden ? null : true }]);
  const small = (/** @type {string} */ key) => ({ class: "bare square small", "data-key": key });
  const style = { paddingLeft: `${depth * 14}px` };
  if (kind === "preset") return element("li", { class: isSelected ? "selected" : null }, name);

  const parent = /** @type {Layer} */ (parentOf(layer));
  const index = Number(layer.path.at(-1));
  const count = childrenOf(parent, kind).length;
  const up = kind === "shot" || parent.settings.stack ? -1 : 1;
  /** @param {"up" | "down"} way */
  const mover = (way) => {
    const to = index + (way === "up" ? up : -up);
    return iconButton(way, `Move ${title} ${way}`, () => moveLayer(layer, to), {
      ...small(way),
      disabled: !(to >= 0 && to < count),
    });
  };
  const canMask = kind !== "mask" && childrenOf(layer, "mask").length === 0;
  const actions = [
    count > 1 && mover("up"),
    count > 1 && mover("down"),
    canMask && iconButton("mask", `Show ${title} through a word`, () => addMask(layer), small("mask")),
    iconButton("trash", `Remove ${title}`, () => removeLayer(layer), small("remove")),
  ];
  return element(
    "li",
    { class: isSelected ? "selected" : null, "data-hidden": isHidden, style },
    name,
    ...(isSelected ? actions : []),
    iconButton(
      isHidden ? "hidden" : "eye",
      `${isHidden ? "Show" : "Hide"} ${title}`,
      hide,
      // A layer whose text or picture is an empty variable stays hidden until the variable has a value.
      { ...small(`hide ${layer.path}`), disabled: isHidden && !valueAt(state.table, [...layer.path, "hidden"]) },
    ),
  );
}
