// One control in the panel: its label, its field, buttons to reset and keyframe it, and the error that it caused.

/** @import { Change, Control, Layer, Path } from "../core/types.js" */
/** @import { Field } from "./fields.js" */

import { button, element, fill, iconButton, newId, setAttribute, setText } from "../core/dom.js";
import { edit } from "../core/edits.js";
import { layerAt } from "../core/layers.js";
import { onChange, state, update } from "../core/state.js";
import { isExpression, isTable, same, valueAt } from "../core/tables.js";
import { complain, messageOf } from "../core/toast.js";
import { changeAtPlayhead, keyAtPlayhead, keyBeforePlayhead, keyRemoval, keysOf, newKey } from "../time/entries.js";
import { now, pause } from "../time/playhead.js";
import { acceptDrops } from "./drop.js";
import { fieldFor } from "./fields.js";
import { helpOf, withLabels } from "./help.js";
import { pendingInput, textOf } from "./typing.js";
import { referencedVariable, variablePaths, variableStore } from "./variables.js";

/**
 * @typedef {{ element: HTMLElement, refresh: () => void }} Row
 * @typedef {{ read: () => any, write: (value: any) => Change[] }} Store  Where a control's value is kept.
 */

/** @type {{ document?: string, values: { path: Path, value: any }[] }} From the last exact picture, as drafts have none. */
const automatic = { values: [] };
/** @type {(() => void)[]} */
let afterExactPicture = [];

function isPictureCurrent() {
  const { picture, preset } = state;
  return picture?.exact && picture.version === preset?.version && picture.time === now() && !state.unconfirmed;
}

onChange(() => {
  if (automatic.document !== state.preset?.id) {
    Object.assign(automatic, { document: state.preset?.id, values: [] });
    afterExactPicture = [];
  }
  if (state.picture?.exact) automatic.values = state.picture.automatic;
  if (isPictureCurrent() || state.failure) for (const run of afterExactPicture.splice(0)) run();
});

/**
 * @param {Control} control
 * @param {Path} holder  The path of the layer or timeline entry that has the setting.
 * @param {Path} setting  The path from there to the value.
 * @param {{ layer?: Layer, store?: Store }} source  A layer supplies defaults and keyframes. A store replaces the paths.
 * @returns {Row}
 */
export function row(control, holder, setting, { layer, store } = {}) {
  const path = [...holder, ...setting];
  const [id, helpId, errorId] = [newId(), newId(), newId()];
  /** @type {{ value: any, message: string, previous: any } | null} A refused value stays in its field, to be corrected. */
  let refused = null;
  let isWritingExpression = false;

  // Values

  /** @type {{ preset?: unknown, layer?: Layer }} */
  let found = {};
  /** The layer as it is now, since its times and defaults may have changed. Each refresh asks for it many times. */
  function currentLayer() {
    if (found.preset !== state.preset) found = { preset: state.preset, layer: layer && layerAt(layer.path) };
    return found.layer;
  }
  const keys = () => (layer && control.keyframes ? keysOf(layer, setting) : []);
  const given = () => (store ? store.read() : valueAt(state.table, path));
  /** @param {{ path: Path, value: any }[]} values */
  const ownValueIn = (values) => values.find((one) => one.path.at(-1) === path.at(-1) && same(one.path, path))?.value;
  const keyedValue = () => ownValueIn(state.picture?.keyed ?? []);

  /** The value at the playhead as the preset spells it, which may be an expression. */
  function written() {
    const current = currentLayer();
    if (current && keys().length) {
      const key = keyAtPlayhead(current, setting);
      const keyed = key ? valueAt(key.entry, setting) : isExpression(given()) ? given() : keyedValue();
      if (keyed !== undefined && keyed !== null) return keyed;
      // Some values, such as gradients and stacks of shadows, cannot be spelled between two keys.
      const earlier = keyBeforePlayhead(current, setting);
      if (earlier) return valueAt(earlier.entry, setting);
    }
    return given() ?? valueAt(current?.settings, setting) ?? control.default;
  }

  /** The value that is drawn, after auto, units and expressions have been worked out. */
  function actual() {
    const current = currentLayer();
    const resolved = valueAt(current?.settings, setting);
    const chosen = ownValueIn(automatic.values) ?? valueAt(current?.automatic, setting);
    return keyedValue() ?? (resolved === "auto" ? null : resolved) ?? chosen;
  }

  /** A setting that only refers to a variable shows and edits that variable, so the reference is never overwritten. */
  const variable = () =>
    isWritingExpression || control.group === "Variables" ? null : referencedVariable(written(), holder);

  function value() {
    const name = variable();
    return name ? variableStore(name).read() : written();
  }

  // Edits

  /**
   * @param {Change[]} changes
   * @param {string} [gesture]
   * @param {any} [attempted]  The value to keep in the field if the changes are refused.
   */
  async function apply(changes, gesture, attempted = value()) {
    try {
      refused = null;
      await edit(changes, gesture);
    } catch (error) {
      const message = withoutPlace(messageOf(error));
      refused = { value: attempted, message, previous: value() };
      pendingInput.set(made, () => {
        refused = null;
        update();
      });
    }
    update();
  }

  /** @type {import("./typing.js").SetValue} */
  function set(wanted, gesture) {
    const current = currentLayer();
    const name = variable();
    const target = name && !isExpression(wanted) ? variableStore(name) : store;
    if (keys().length) pause();
    const own = current && control.keyframes ? changeAtPlayhead(current, setting, wanted) : { path, value: wanted };
    apply(target ? target.write(wanted) : [own], gesture, wanted);
  }

  function reset() {
    const removals = keys().map((key) => keyRemoval(key, setting));
    const wasOnlyRefused = refused && given() === undefined && removals.length === 0;
    if (removals.length) update({ selectedEntry: null });
    isWritingExpression = false;
    refused = null;
    if (wasOnlyRefused || control.required) update();
    else apply(store ? store.write(null) : [...removals.reverse(), { path, value: null }]);
  }

  function toggleKey() {
    const current = currentLayer();
    if (!current) return;
    pause();
    const key = keyAtPlayhead(current, setting);
    update({ selectedEntry: null });
    if (key) return apply([keyRemoval(key, setting)]);
    if (written() !== null) return apply([newKey(current, setting, written())]);
    // The value is auto, and only the exact picture of this moment tells what that comes to.
    afterExactPicture.push(() => {
      const shown = actual();
      if (shown === undefined || shown === null) complain(`Give ${control.label} a value first, and then add a key.`);
      else apply([newKey(current, setting, typeof shown === "number" ? Number(shown.toPrecision(6)) : shown)]);
    });
  }

  /** Opens the expression editor, or replaces an expression with its present value. */
  function toggleExpression() {
    if (kind !== "expression") return editExpression();
    isWritingExpression = false;
    const plain = actual() ?? null;
    if (isExpression(written())) set(plain);
    update();
  }

  function editExpression() {
    isWritingExpression = true;
    refresh();
    field.input.focus();
    if (field.input instanceof HTMLTextAreaElement) field.input.setSelectionRange(3, field.input.value.length - 3);
  }

  // Elements

  const small = (/** @type {string} */ name) => ({ class: `bare square small ${name}` });
  const resetButton = iconButton("reset", `Reset ${control.label}`, reset, small("reset"));
  const keyButton = iconButton("key", `Key ${control.label} at the playhead`, toggleKey, small("key"));
  const expressionButton = iconButton("expression", `Expression for ${control.label}`, toggleExpression, small(""));
  const link = button(null, editExpression, { class: "chip link" });
  const beside = element("div", { class: "value" });
  const below = element("div", { class: "below" });
  const error = element("p", { class: "error", id: errorId, "aria-live": "polite" });
  const actions = element("span", { class: "actions" }, expressionButton, resetButton);
  const name = element("div", { class: "name" }, element("label", { for: id }, control.label), actions);
  const made = element(
    "div",
    { class: "control", "data-name": control.name },
    element("div", { class: "line" }, name, beside, layer && control.keyframes && keyButton),
    below,
    link,
    error,
    element("p", { id: helpId, hidden: true }, control.help),
  );
  made.addEventListener("focusout", (event) => {
    if (!isWritingExpression || event.target !== field.input || kind !== "expression") return;
    // After any click that took the focus away, which must still find the row as it was.
    setTimeout(() => {
      isWritingExpression &&= document.activeElement === field.input;
      update();
    });
  });
  if (control.takes) acceptDrops(made, control, set);
  helpOf.set(made, () => ({
    title: control.label,
    key: [control.name, control.unit].filter(Boolean).join(" · "),
    text: kind === "expression" ? expressionHelp(control) : withLabels(control.help),
  }));

  /** @type {Field} */
  let field;
  /** @type {Control["kind"] | null} */
  let kind = null;

  /**
   * An expression or a table needs another kind of field than the control's usual one.
   * @param {any} shown
   */
  function useFieldFor(shown) {
    const canHoldExpressions = !store && (control.keyframes || variablePaths().length > 0);
    const wantsExpression =
      isWritingExpression || (isExpression(shown) && (canHoldExpressions || control.kind !== "lines"));
    const usual = isTable(shown) && control.kind !== "palette" ? "table" : control.kind;
    const wanted = wantsExpression ? "expression" : usual;
    setAttribute(expressionButton, "hidden", !canHoldExpressions);
    if (wanted === kind) return;
    kind = wanted;
    const hadFocus = field?.input === document.activeElement;
    field = fieldFor({ ...control, kind }, { id, "aria-describedby": `${helpId} ${errorId}` }, set);
    made.dataset.kind = kind;
    setAttribute(expressionButton, "aria-pressed", kind === "expression");
    fill(beside, ...field.beside);
    fill(below, ...field.below);
    field.show(shown);
    if (hadFocus) field.input.focus();
  }

  function applies() {
    const current = currentLayer();
    /** @param {string} other */
    function textOfSetting(other) {
      const sibling = setting.with(-1, other);
      const resolved = valueAt(current?.settings, sibling) ?? valueAt(state.table, [...holder, ...sibling]);
      return String(resolved ?? current?.automatic?.[other] ?? "");
    }
    return control.needs.every(([names, pattern]) =>
      names.some((other) => RegExp(pattern, "i").test(textOfSetting(other))),
    );
  }

  function refresh() {
    const current = currentLayer();
    const hasKeys = keys().length > 0;
    const isSet = hasKeys || (given() !== undefined && !control.required);
    // A setting that the preset has is always shown, so that it can be removed.
    setAttribute(made, "hidden", !isSet && !refused && !applies());
    // Most rows are hidden or collapsed at any time, and refreshing them would slow every move of a slider.
    if (field && (made.hidden || made.parentElement?.matches("details:not([open])"))) return;
    setAttribute(made, "data-set", isSet);
    setAttribute(resetButton, "hidden", !refused && !isSet);
    setAttribute(keyButton, "aria-pressed", Boolean(current && hasKeys && keyAtPlayhead(current, setting)));
    setAttribute(keyButton, "data-keyed", hasKeys);

    if (refused && !state.unconfirmed && !same(value(), refused.previous)) refused = null;
    if (!refused) pendingInput.delete(made);
    let shown = refused ? refused.value : value();
    if (isWritingExpression && !refused && !isExpression(shown)) shown = asExpression(shown ?? actual());
    useFieldFor(shown);
    field.show(shown, actual());

    const linked = variable()?.join(".");
    setAttribute(link, "hidden", !linked);
    setText(link, linked ?? "");
    setAttribute(link, "title", linked && `This control edits the variable ${linked}. Click to change the reference.`);

    const problem = state.preset?.problem ?? state.failure?.problem;
    const message = refused?.message ?? (problem && same(problem.path, path) ? withoutPlace(problem.message) : "");
    setText(error, message && withLabels(message));
    setAttribute(field.input, "aria-invalid", message ? true : null);
  }

  return { element: made, refresh };
}

/**
 * Removes the start of a message such as "shot 1, layer 2: params.glow: ...", which the row's position makes obvious.
 * @param {string} message
 */
function withoutPlace(message) {
  return message.replace(/^(([a-z_.]+( entry)?( \d+)?)(, |: ))*(?<!, )/, "");
}

/** @param {unknown} value */
function asExpression(value) {
  return `{{ ${typeof value === "string" ? JSON.stringify(value) : textOf(value)} }}`;
}

/** @param {Control} control */
function expressionHelp(control) {
  const moving = control.keyframes ? ["t", "loudness", "bass", "mid", "treble"] : [];
  const names = [...moving, ...variablePaths().map((name) => name.join("."))];
  return `Inside {{ }}, use arithmetic, sin, mix, noise, and ${names.slice(0, 12).join(", ")}.`;
}
