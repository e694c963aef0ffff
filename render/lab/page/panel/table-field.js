// The editor of a value that the preset gives as a table, such as a transition with uniforms: a line for each key.

/** @import { MakeField } from "./fields.js" */

import { element, fill, newId } from "../core/dom.js";
import { leafPaths, valueAt, withValue } from "../core/tables.js";
import { pickersInText } from "./colors.js";
import { plainLabel } from "./help.js";
import { numberOrText, textOf, typedInput } from "./typing.js";

/** @type {MakeField} */
export function tableField(control, attributes, set) {
  const holder = element("div", { class: "entries keys", id: attributes.id, role: "group" });
  holder.setAttribute("aria-label", control.label);
  /** @type {any} */
  let table;
  let structure = "";
  /** @type {ReturnType<typeof keyLine>[]} */
  let lines = [];

  /** @param {import("../core/types.js").Path} path */
  function keyLine(path) {
    const name = plainLabel(String(path.at(-1)));
    /** @type {import("./typing.js").SetValue} */
    function setText(text, gesture) {
      const isList = Array.isArray(valueAt(table, path)) && /^[-\d\s.,]+$/.test(text);
      const list = isList && text.match(/[^\s,]+/g).map(numberOrText);
      const value = list || (/^(true|false)$/.test(text) ? text === "true" : numberOrText(text));
      set(withValue(table, path, value), gesture);
    }
    const input = element("input", { id: newId() });
    const typed = typedInput(input, setText);
    const pickers = pickersInText(name, setText);
    const label = element("label", { for: input.id, class: "hint" }, name);
    function refresh() {
      typed.show(valueAt(table, path));
      pickers.show(textOf(valueAt(table, path)));
    }
    return { element: element("div", { class: "value" }, label, pickers.holder, input), refresh };
  }

  return {
    input: holder,
    beside: [],
    below: [holder],
    show(value) {
      table = value;
      const paths = leafPaths(table);
      if (structure !== String(paths)) {
        structure = String(paths);
        lines = paths.map(keyLine);
        fill(holder, ...lines.map((line) => line.element));
      }
      for (const line of lines) line.refresh();
    },
  };
}
