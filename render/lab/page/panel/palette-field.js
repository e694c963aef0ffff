// The editor of a palette: a line for each entry, and swatches for the named palettes.

/** @import { Control } from "../core/types.js" */
/** @import { MakeField } from "./fields.js" */
/** @import { SetValue } from "./typing.js" */

import { button, element, fill, iconButton, newId, setAttribute } from "../core/dom.js";
import { isTable } from "../core/tables.js";
import { pickersInText, withHash } from "./colors.js";
import { tableField } from "./table-field.js";
import { textOf, typedInput } from "./typing.js";

const NEW_COLORS = ["#ff5500", "#2fa8ff", "#ffd42e", "#2be3b0", "#9a66ff"];

/**
 * Splits at the commas and line breaks that are not inside brackets.
 * @param {string} text
 */
function splitEntries(text) {
  return text
    .split(/[,\n](?![^(]*\))/)
    .map(withHash)
    .filter(Boolean);
}

/** @type {MakeField} */
export function paletteField(control, attributes, set) {
  /** @type {any[]} Each is text, a list of colours that form one gradient, or a table. */
  let entries = [];
  let isList = false; // whether the preset has a list, as against text with commas

  /**
   * @param {any[]} changed
   * @param {string} [gesture]
   */
  function write(changed, gesture) {
    const staysText = !isList && changed.every((entry) => typeof entry === "string");
    set(changed.length === 0 ? null : staysText ? changed.join(", ") : changed, gesture);
  }

  /** @param {number} index */
  function entryLine(index) {
    const label = `${control.label} ${index + 1}`;
    const own = index === 0 ? attributes : { ...attributes, id: newId(), "aria-label": label };
    /** @type {SetValue} */
    function setEntry(value, gesture) {
      const parts = typeof value === "string" ? splitEntries(value) : [value].filter(Boolean);
      const isGradient = Array.isArray(entries[index]) && parts.length > 1;
      write(entries.toSpliced(index, 1, ...(isGradient ? [parts] : parts)), gesture);
    }
    const field = (isTable(entries[index]) ? tableField : entryField)({ ...control, label }, own, setEntry);
    const small = { class: "bare square small" };
    const moveUp = () => write(entries.toSpliced(index - 1, 2, entries[index], entries[index - 1]));
    const actions = [
      index > 0 && iconButton("up", `Move ${label} up`, moveUp, small),
      entries.length > 1 && iconButton("close", `Remove ${label}`, () => setEntry(null), small),
    ];
    const line = element("div", { class: "value" }, ...field.beside, ...actions);
    return { field, element: element("div", {}, line, ...field.below) };
  }

  const list = element("div", { class: "entries" });
  /** @type {ReturnType<typeof entryLine>[]} */
  let lines = [];
  let structure = "";

  const named = control.examples.map((name, index) => {
    /** @param {MouseEvent} event */
    function choose(event) {
      const toggled = entries.includes(name) ? entries.filter((entry) => entry !== name) : [...entries, name];
      write(event.shiftKey ? toggled : [name]);
    }
    const backgroundImage = gradientOf(control, index);
    const title = `${name}. Shift-click to add it to the others`;
    return button(null, choose, { class: "swatch", "aria-label": name, title, style: { backgroundImage } });
  });
  function addColor() {
    // A list such as "3 tomato, 1 navy" needs a number before each colour.
    const prefix = textOf(entries.at(-1)).match(/^[\d.]+ /)?.[0] ?? "";
    write([...entries, prefix + NEW_COLORS[entries.length % NEW_COLORS.length]]);
  }
  const add = iconButton("plus", `Add a colour to ${control.label}`, addColor, { class: "swatch" });

  return {
    get input() {
      return lines[0]?.field.input ?? add;
    },
    beside: [list],
    below: [element("div", { class: "swatches" }, ...named, add)],
    show(value) {
      isList = Array.isArray(value);
      entries = typeof value === "string" ? splitEntries(value) : [value ?? []].flat();
      const shown = entries.length ? entries : [""];
      if (structure !== `${shown.map(isTable)}`) {
        structure = `${shown.map(isTable)}`;
        lines = shown.map((_, index) => entryLine(index));
        fill(list, ...lines.map((line) => line.element));
      }
      for (const [index, line] of lines.entries()) line.field.show(shown[index]);
      for (const [index, name] of control.examples.entries()) {
        setAttribute(named[index], "aria-pressed", entries.includes(name));
      }
    },
  };
}

/** @type {MakeField} */
function entryField(control, attributes, set) {
  const input = element("input", { ...attributes, placeholder: "auto", "data-key": control.label });
  const typed = typedInput(input, set);
  const pickers = pickersInText(control.label, set);
  const swatch = element("span", { class: "swatch" });
  return {
    input,
    beside: [swatch, pickers.holder, input],
    below: [],
    show(value) {
      const index = control.examples.indexOf(value);
      typed.show(value);
      pickers.show(index < 0 ? textOf(value) : ""); // a palette's name may also be a CSS colour
      swatch.hidden = index < 0;
      swatch.style.backgroundImage = gradientOf(control, index);
    },
  };
}

/**
 * @param {Control} control
 * @param {number} index  Of the named palette.
 */
function gradientOf(control, index) {
  const colors = control.swatches?.[index];
  return colors ? `linear-gradient(135deg, ${colors})` : "";
}
