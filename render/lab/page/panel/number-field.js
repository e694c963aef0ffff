// The fields for a number and for a vector.

/** @import { MakeField } from "./fields.js" */

import { element, newId, setAttribute, setText } from "../core/dom.js";
import { clamp, niceStep, percent, rounded } from "../core/numbers.js";
import { channelsOf, colorPicker } from "./colors.js";
import { asOneGesture, numberOrText, textOf, typedInput } from "./typing.js";

const SLIDER_STEPS = 400;
/** @type {Record<string, string>} The units that are short enough to show beside a number. */
const UNIT_SYMBOLS = { degrees: "°", s: "s", px: "px", dB: "dB", mm: "mm" };
const LENGTH_UNITS = ["vmin", "vmax", "vw", "vh", "px"];

/**
 * Splits text such as "45deg" into its number and its unit.
 * @param {unknown} value
 */
export function amountOf(value) {
  const [, digits = "", suffix = ""] = textOf(value).match(/^\s*(.*?)\s*([a-z%°]*)\s*$/i) ?? [];
  const amount = numberOrText(digits);
  return typeof amount === "number" ? { amount, suffix } : null;
}

/** @type {MakeField} */
export function numberField(control, attributes, set) {
  const input = element("input", { ...attributes, inputmode: "decimal", placeholder: "auto" });
  const typed = typedInput(input, (text) => set(numberOrText(text)));
  const symbol = element("span", { class: "unit", "aria-hidden": true });
  const slider = element("input", { type: "range", "aria-label": control.label });
  slider.setAttribute("aria-describedby", attributes["aria-describedby"]);
  /** @type {number | undefined} */
  let actualValue;
  let sliderSuffix = "";
  let longestLength = 0; // the end of the slider for a CSS length, which grows only if the value passes it

  /** @param {string} suffix  A CSS length keeps its unit, and gets a range to match. */
  function sliderRange(suffix) {
    const [usualLow, usualHigh] = control.useful ?? [0, 10];
    const [low, high] = suffix ? [0, longestLength] : [usualLow, usualHigh];
    const step = Math.max(niceStep((high - low) / SLIDER_STEPS), control.whole ? 1 : 0);
    return { min: rounded(Math.ceil(low / step) * step, 8), max: high, step }; // the steps land on round numbers
  }

  /** @param {string} suffix */
  const isOwnUnit = (suffix) =>
    ["", control.unit, ...(control.unit === "degrees" ? ["deg", "°"] : [])].includes(suffix);

  const setByKey = asOneGesture(input, set);
  input.addEventListener("keydown", (event) => {
    const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    const { amount, suffix } = amountOf(input.value) ?? { amount: rounded(actualValue ?? 0), suffix: "" };
    const step = isOwnUnit(suffix) ? sliderRange("").step : 1;
    const stepped = rounded(amount + direction * step * (event.shiftKey ? 10 : 1), 8);
    const value = isOwnUnit(suffix) ? clamp(stepped, ...(control.range ?? [-Infinity, Infinity])) : stepped + suffix;
    typed.replace(textOf(value));
    setByKey(value);
  });

  let gesture = newId();
  let isHeld = false;
  slider.onpointerdown = () => {
    gesture = newId();
    isHeld = true;
  };
  slider.onlostpointercapture = slider.onpointerup = slider.onchange = () => (isHeld = false);
  slider.oninput = () => set(sliderSuffix ? slider.value + sliderSuffix : slider.valueAsNumber, gesture);

  let shown = "";
  /** @type {import("./fields.js").Field["show"]} */
  function show(value, actual) {
    typed.show(value);
    actualValue = typeof actual === "number" ? actual : undefined;
    const { amount, suffix = "" } = amountOf(value) ?? {};
    const lengthUnit = LENGTH_UNITS.includes(suffix) && !isOwnUnit(suffix) ? suffix : "";
    if (lengthUnit !== sliderSuffix || (amount ?? 0) > longestLength)
      longestLength = niceStep(Math.max(2 * (amount ?? 0), 10));
    sliderSuffix = lengthUnit;
    setAttribute(input, "data-long", Boolean(lengthUnit));
    const position = sliderSuffix || typeof value === "number" ? amount : (actualValue ?? amount);
    if (shown === `${value} ${position} ${isHeld}`) return;
    shown = `${value} ${position} ${isHeld}`;

    const range = sliderRange(sliderSuffix);
    for (const [name, bound] of Object.entries(range)) setAttribute(slider, name, bound);
    if (!isHeld) slider.valueAsNumber = position ?? range.min;
    setAttribute(slider, "data-auto", amount === undefined && (position === undefined ? "unknown" : "known"));
    setText(symbol, typeof value === "number" ? (UNIT_SYMBOLS[control.unit] ?? "") : "");
    input.style.setProperty("--unit-length", String(symbol.textContent.length));
    // The filled part of the track starts at 0, which may be in the middle.
    const ends = [0, position ?? 0].map((end) => clamp((end - range.min) / (range.max - range.min), 0, 1));
    slider.style.setProperty("--from", percent(Math.min(...ends)));
    slider.style.setProperty("--to", percent(Math.max(...ends)));
  }
  const box = element("span", { class: "number-box" }, input, symbol);
  return { input, beside: [control.useful ? slider : element("span", { class: "spacer" }), box], below: [], show };
}

/**
 * A number field for each component. Three or four components from 0 to 1 are probably a colour, and also get a picker.
 * @type {MakeField}
 */
export function vectorField(control, attributes, set) {
  /** @type {number[]} */
  let numbers = control.default;
  const isColor = numbers.length > 2 && String(control.useful) === "0,1";
  const components = numbers.map((_, index) => {
    const axis = (isColor ? "rgba" : "xyzw")[index];
    const label = `${control.label} ${axis}`;
    const own = { ...attributes, id: index ? newId() : attributes.id, "aria-label": label };
    const field = numberField({ ...control, label }, own, (value, gesture) =>
      set(numbers.with(index, value ?? 0), gesture),
    );
    const name = element("span", { class: "hint" }, axis);
    return {
      field,
      line: element("div", { class: "line" }, name, element("div", { class: "value" }, ...field.beside)),
    };
  });
  const picker = colorPicker(control.label, (hex, gesture) => set([...channelsOf(hex), ...numbers.slice(3)], gesture));
  return {
    input: components[0].field.input,
    beside: isColor ? [picker.input] : [],
    below: components.map(({ line }) => line),
    show(value) {
      numbers = Array.isArray(value) ? value : String(value).split(/[ ,]+/).map(Number);
      for (const [index, { field }] of components.entries()) field.show(numbers[index]);
      if (isColor) picker.show(`color(srgb ${numbers.slice(0, 3).join(" ")})`);
    },
  };
}
