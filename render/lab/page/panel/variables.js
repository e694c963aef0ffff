// A template's variables: their controls, their values, and the settings that refer to them.

/** @import { Change, Control, Path } from "../core/types.js" */

import { kindOf } from "../core/layers.js";
import { state } from "../core/state.js";
import { isExpression, isTable, leafPaths, valueAt, withValue } from "../core/tables.js";
import { plainLabel } from "./help.js";

/** The path of each variable, such as ["colors", "accent"]. */
export function variablePaths() {
  return leafPaths(state.preset?.variables ?? {}).filter((path) => path.length);
}

/** The same paths, with those that the preset itself sets before those that only come from a brand kit. */
export function variablePathsInPanelOrder() {
  const tables = [state.table.vars].flat().filter(isTable);
  const isFromKit = (/** @type {Path} */ name) => Number(tables.every((table) => valueAt(table, name) === undefined));
  return variablePaths().sort((one, other) => isFromKit(one) - isFromKit(other));
}

/**
 * The variable that a setting refers to, if its value is nothing but that reference.
 * @param {unknown} value
 * @param {Path} holder  The layer that has the setting.
 */
export function referencedVariable(value, holder) {
  const name = isExpression(value) && value.match(/^\s*\{\{\s*([\w.]+)\s*\}\}\s*$/)?.[1].split(".");
  if (!name || valueAt(state.preset?.variables, name) === undefined) return null;
  // A layer's own `vars` may give the name another value.
  const isRedefined = holder.some((_, index) => valueAt(state.table, [...holder.slice(0, index + 1), "vars"]));
  return isRedefined ? null : name;
}

/** Edits go into the last table of `vars`, which wins over any brand kit. Those files are never changed. */
function editedTablePath() {
  const { vars } = state.table;
  if (vars === undefined || isTable(vars)) return ["vars"];
  return Array.isArray(vars) && isTable(vars.at(-1)) ? ["vars", vars.length - 1] : null;
}

/**
 * @param {Path} name
 * @returns {import("./row.js").Store}
 */
export function variableStore(name) {
  return {
    read() {
      const table = editedTablePath();
      return (table && valueAt(state.table, [...table, ...name])) ?? valueAt(state.preset?.variables, name);
    },
    /** @returns {Change[]} */
    write(wanted) {
      const value = wanted ?? ""; // a variable cannot be removed, because settings refer to it
      const table = editedTablePath();
      if (table) return [{ path: [...table, ...name], value }];
      return [{ path: ["vars"], value: [state.table.vars, withValue({}, name, value)].flat() }];
    },
  };
}

/**
 * A variable gets the kind of control of the first setting that refers to it, or else one that suits its value.
 * @param {Path} name
 * @returns {Control}
 */
export function variableControl(name) {
  const value = valueAt(state.preset?.variables, name);
  const users = settingsReferringTo(name);
  const isColor = typeof value === "string" && /^#|^\w+\(/.test(value) && CSS.supports("color", value);
  const kinds = /** @type {const} */ ({ number: "number", boolean: "switch", string: isColor ? "color" : "lines" });
  const labels = [...new Set(users.map(({ label }) => label))];
  return {
    ...(users.at(0) ?? { kind: valueAt(kinds, [typeof value]) ?? "text", unit: "", part: false, examples: [] }),
    ...(isColor && { kind: "color" }),
    ...(users.at(0)?.takes === "picture" && /logo/i.test(String(name)) && { takes: "logo" }),
    name: name.join("."),
    label: plainLabel(name.join(".")),
    help: `A variable of this template. ${labels.length ? `It sets: ${labels.join(", ")}.` : ""}`.trim(),
    default: users[0]?.kind === "choice" ? users[0].default : null,
    required: true,
    keyframes: false,
    needs: [],
    group: "Variables",
    main: true,
  };
}

/** @param {Path} name */
function settingsReferringTo(name) {
  const { declarations, preset } = state;
  if (!declarations || !preset) return [];
  return preset.layers.flatMap((layer) => {
    const kind = kindOf(layer);
    const own = kind === "preset" ? declarations.options : declarations[kind === "shot" ? "shot" : "layer"];
    // A layer that is left out because its variable is empty has its effect only in the table.
    const params =
      declarations.effects[layer.effect ?? valueAt(state.table, [...layer.path, "effect"])]?.controls ?? [];
    /** @param {Path} setting */
    const refers = (setting) =>
      String(referencedVariable(valueAt(state.table, [...layer.path, ...setting]), layer.path)) === String(name);
    return [...params.filter((one) => refers(["params", one.name])), ...own.filter((one) => refers([one.name]))];
  });
}
