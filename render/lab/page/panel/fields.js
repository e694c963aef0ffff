// Makes the inputs for each kind of control. The larger kinds have files of their own.

/** @import { Control } from "../core/types.js" */
/** @import { SetValue } from "./typing.js" */

import { button, element, iconButton, newId, setAttribute, setText } from "../core/dom.js";
import { finishTyping } from "../core/edits.js";
import { nameOf } from "../core/layers.js";
import { colorField, paintField } from "./colors.js";
import { fontField } from "./font-field.js";
import { plainLabel } from "./help.js";
import { numberField, vectorField } from "./number-field.js";
import { paletteField } from "./palette-field.js";
import { tableField } from "./table-field.js";
import { asOneGesture, numberOrText, textOf, typedInput } from "./typing.js";
import { chooseFile } from "./upload.js";

/**
 * @typedef {object} Field
 * @property {HTMLElement} input  The element that the label names.
 * @property {HTMLElement[]} beside  The elements on the label's line.
 * @property {HTMLElement[]} below
 * @property {(value: any, actual?: any) => void} show  `actual` is the result of an auto value or an expression.
 *
 * @typedef {Record<string, string>} Attributes  Those that connect the input to its label and its help.
 * @typedef {(control: Control, attributes: Attributes, set: SetValue) => Field} MakeField
 */

/** @type {MakeField} */
export function fieldFor(control, attributes, set) {
  const makers = {
    number: numberField,
    vector: vectorField,
    switch: switchField,
    choice: choiceField,
    color: colorField,
    paint: paintField,
    palette: paletteField,
    font: fontField,
    file: fileField,
    lines: linesField,
    text: textField,
    table: tableField,
    expression: expressionField,
  };
  return makers[control.kind](control, attributes, set);
}

/** @type {MakeField} */
function switchField(_, attributes, set) {
  const input = element("input", { ...attributes, type: "checkbox", role: "switch" });
  input.onchange = () => set(input.checked);
  const note = element("span", { class: "hint" });
  return {
    input,
    beside: [input, note],
    below: [],
    show(value, actual) {
      input.checked = (value ?? actual) === true;
      setText(note, value === null ? "auto" : "");
    },
  };
}

/** @type {MakeField} */
function choiceField(control, attributes, set) {
  const choices = [...(control.default === null ? [null] : []), ...(control.choices ?? [])];
  /** @param {any} choice */
  function labelOf(choice) {
    if (choice === null) return control.auto || control.labels ? "Auto" : "None";
    return control.labels?.[control.choices?.indexOf(choice) ?? -1] ?? plainLabel(String(choice));
  }
  const options = choices.map((choice) => element("option", { value: choice ?? "" }, labelOf(choice)));
  const other = element("option", { hidden: true }); // for a value between the choices, such as the weight 450
  const input = element("select", attributes, ...options, other);
  input.onchange = () => set(choices[input.selectedIndex]);
  /** @param {any} value */
  function show(value) {
    const found = choices.findIndex((choice) => choice === (value ?? null) || labelOf(choice) === value);
    setText(other, found < 0 ? textOf(value) : "");
    const index = found < 0 ? choices.length : found;
    if (input.selectedIndex !== index) input.selectedIndex = index;
  }
  return { input, beside: [input], below: [], show };
}

/** @type {MakeField} */
function linesField(control, attributes, set) {
  const input = element("textarea", { ...attributes, rows: 1, dir: "auto", placeholder: "none" });
  const setWords = asOneGesture(input, set);
  const { show } = typedInput(input, (words) => setWords(words || control.default !== null ? words : null), true);
  return { input, beside: [input], below: [], show };
}

/** @type {MakeField} */
function textField(control, attributes, set) {
  const offers = element("datalist", { id: newId() }, ...control.examples.map((value) => element("option", { value })));
  const input = element("input", {
    ...attributes,
    placeholder: control.auto ? "auto" : "none",
    list: control.examples.length ? offers.id : null,
  });
  const { show } = typedInput(input, (text) => set(text.includes(",") ? text : numberOrText(text)));
  return { input, beside: [input, offers], below: [], show };
}

/** @type {MakeField} */
function fileField(control, attributes, set) {
  const input = element("input", { ...attributes, placeholder: "Drop a file" });
  const typed = typedInput(input, (name) => set(name.trim() || null));
  const choose = iconButton("file", `Choose a file for ${control.label}`, () => chooseFile(set), { class: "square" });
  const examples = control.examples.map((name) => button(name, () => set(name), { class: "chip" }));
  /** @param {any} value */
  function show(value) {
    const text = textOf(value);
    const isAbsolute = /^(\/|[a-z]:\\)/i.test(text); // as the files of built-in presets are until they are saved
    typed.show(isAbsolute ? nameOf(text) : text);
    setAttribute(input, "title", text || null);
    for (const chip of examples) setAttribute(chip, "aria-pressed", value === chip.textContent);
  }
  const below = examples.length ? [element("div", { class: "chips" }, ...examples)] : [];
  return { input, beside: [input, choose], below, show };
}

/** @type {MakeField} */
function expressionField(_, attributes, set) {
  const input = element("textarea", { ...attributes, rows: 1 });
  const typed = typedInput(input, (text) => set(numberOrText(text)));
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    finishTyping();
  });
  const result = element("span", { class: "hint title" });
  return {
    input,
    beside: [result],
    below: [input],
    show(value, actual) {
      typed.show(value);
      setText(result, textOf(actual) && `= ${textOf(actual)}`);
    },
  };
}
