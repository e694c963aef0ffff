// The inputs for each kind of control.

/** @import { Control } from "../core/types.js" */

import { button, element, fill, iconButton, newId, setAttribute } from "../core/dom.js";
import { afterTyping, finishTyping } from "../core/edits.js";
import { clamp, niceStep, percent, rounded } from "../core/numbers.js";
import { channelsOf, hexOf } from "./colors.js";
import { chooseFile } from "./upload.js";

/**
 * @typedef {(value: any, gesture?: string) => void} SetValue  Null goes back to the default.
 * @typedef {Record<string, string>} Attributes  Those that tie the input to its label and help.
 *
 * @typedef {object} Field
 * @property {HTMLElement} input
 * @property {HTMLElement[]} beside  What shares the label's line.
 * @property {HTMLElement[]} below
 * @property {(value: any) => void} show
 */

const SLIDER_STEPS = 400;
const PAUSE_MILLISECONDS = { words: 60, other: 400 }; // a half-typed number or colour is not worth an error

/**
 * @param {Control} control
 * @param {Attributes} attributes
 * @param {SetValue} set
 * @returns {Field}
 */
export function fieldFor(control, attributes, set) {
  const makers = { number, vector, switch: toggle, choice, color, list, lines, file, text, table: text };
  return makers[control.kind](control, attributes, set);
}

/**
 * Commits as it is typed in, and shows no other value meanwhile.
 * @param {HTMLInputElement | HTMLTextAreaElement} input
 * @param {(text: string) => any} parse
 * @param {SetValue} set
 * @param {number} milliseconds
 */
function typed(input, parse, set, milliseconds = PAUSE_MILLISECONDS.other) {
  let gesture = newId();
  let isTyping = false;
  let shown = "";
  input.spellcheck = false;
  input.autocomplete = "off";
  input.oninput = () => {
    isTyping = true;
    afterTyping(input, () => set(parse(input.value), gesture), milliseconds);
  };
  input.onchange = input.onblur = () => {
    finishTyping();
    isTyping = false;
    gesture = newId();
  };
  return (/** @type {any} */ value) => {
    shown = textOf(value);
    if (!isTyping && input.value !== shown) input.value = shown;
  };
}

/** @param {any} value */
function textOf(value) {
  if (typeof value === "number") return String(Number.isInteger(value) ? value : Number(value.toPrecision(5)));
  return typeof value === "object" && value !== null ? JSON.stringify(value) : String(value ?? "");
}

/**
 * Lists and tables are typed as JSON. What is not understood goes as it is, for the server to explain.
 * @param {string} text
 */
function parsed(text) {
  if (!text.trim()) return null;
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/**
 * With a decimal point or a decimal comma.
 * @param {string} text
 */
function numberOf(text) {
  const value = Number(/^\d{1,3},\d{3}$/.test(text) && !text.startsWith("0") ? NaN : text.replace(",", "."));
  return text.trim() && Number.isFinite(value) ? value : parsed(text);
}

/** @type {typeof fieldFor} */
function number(control, attributes, set) {
  const input = element("input", { ...attributes, inputmode: "decimal", placeholder: "auto" });
  const showText = typed(input, numberOf, set);
  const [low, high] = control.useful ?? [0, 10];
  const step = Math.max(niceStep((high - low) / SLIDER_STEPS), control.whole ? 1 : 0);
  const [least, most] = control.range ?? [-Infinity, Infinity];
  input.onkeydown = (event) => {
    const way = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!way) return;
    event.preventDefault();
    const stepped = (Number(input.value) || 0) + way * step * (event.shiftKey ? 10 : 1);
    set(clamp(rounded(stepped, 8), least, most), attributes.id);
  };

  const first = rounded(Math.ceil(low / step) * step, 8); // so that the steps land on round numbers
  const slider = element("input", { type: "range", min: first, max: high, step, "aria-label": control.name });
  slider.setAttribute("aria-describedby", attributes["aria-describedby"]);
  let gesture = newId();
  let isHeld = false;
  slider.onpointerdown = () => {
    gesture = newId();
    isHeld = true;
  };
  slider.onlostpointercapture = slider.onpointerup = slider.onchange = () => (isHeld = false);
  slider.oninput = () => set(slider.valueAsNumber, gesture);

  /** @param {number} value */
  const along = (value) => clamp((value - first) / (high - first), 0, 1);
  /** @type {unknown} */
  let shown = Symbol();
  return {
    input,
    beside: [element("span", { class: "unit" }, control.unit), input],
    below: control.useful ? [slider] : [],
    show(value) {
      showText(value);
      const place = Number.isFinite(parseFloat(value)) ? parseFloat(value) : first;
      if (!isHeld && slider.valueAsNumber !== place) slider.valueAsNumber = place;
      if (value === shown) return;
      shown = value;
      // The fill runs from 0, which may be in the middle.
      slider.style.setProperty("--from", percent(Math.min(along(0), along(place))));
      slider.style.setProperty("--to", percent(Math.max(along(0), along(place))));
    },
  };
}

/**
 * A number for each component. Three or four from 0 to 1 are likely a colour, and get a picker in place of sliders.
 * @type {typeof fieldFor}
 */
function vector(control, attributes, set) {
  /** @type {number[]} */
  let numbers = control.default;
  const isColor = numbers.length > 2 && String(control.useful) === "0,1";
  const parts = numbers.map((_, index) => {
    const name = `${control.name} ${"xyzw"[index]}`;
    const own = index === 0 ? attributes : { ...attributes, id: newId(), "aria-label": name };
    return number({ ...control, name }, own, (value, gesture) => set(numbers.with(index, value ?? 0), gesture));
  });
  const picker = swatch(`Pick ${control.name}`, (hex, gesture) =>
    set([...channelsOf(hex), ...numbers.slice(3)], gesture),
  );
  return {
    input: parts[0].input,
    beside: [...(isColor ? [picker] : []), ...parts.map(({ input }) => input)],
    below: isColor ? [] : parts.flatMap(({ below }) => below),
    show(value) {
      numbers = Array.isArray(value) ? value : String(value).split(/[ ,]+/).map(Number);
      for (const [index, part] of parts.entries()) part.show(numbers[index]);
      if (isColor) picker.value = hexOf(`color(srgb ${numbers.slice(0, 3).join(" ")})`) ?? "#000000";
    },
  };
}

/** @type {typeof fieldFor} */
function toggle(_, attributes, set) {
  const input = element("input", {
    ...attributes,
    type: "checkbox",
    role: "switch",
    onchange: () => set(input.checked),
  });
  return { input, beside: [input], below: [], show: (value) => (input.checked = value === true) };
}

/** @type {typeof fieldFor} */
function choice(control, attributes, set) {
  const choices = [...(control.default === null ? [null] : []), ...(control.choices ?? [])];
  const labelOf = (/** @type {any} */ one) => control.labels?.[control.choices?.indexOf(one) ?? -1] ?? one ?? "auto";
  const options = choices.map((one) => element("option", {}, String(labelOf(one))));
  const input = element("select", { ...attributes, onchange: () => set(choices[input.selectedIndex]) }, ...options);
  /** @param {any} value */
  function show(value) {
    const index = choices.findIndex((one) => one === (value ?? null) || labelOf(one) === value);
    if (input.selectedIndex !== index) input.selectedIndex = index;
  }
  return { input, beside: [input], below: [], show };
}

/**
 * @param {string} label
 * @param {SetValue} set
 */
function swatch(label, set) {
  let gesture = newId();
  const picker = element("input", { type: "color", "aria-label": label, title: label });
  picker.oninput = () => set(picker.value, gesture);
  picker.onchange = () => (gesture = newId());
  return picker;
}

/** @type {typeof fieldFor} */
function color(control, attributes, set) {
  const input = element("input", { ...attributes, placeholder: "auto" });
  const showText = typed(input, (css) => css.trim() || null, set);
  const picker = swatch(`Pick ${control.name}`, set);
  /** @type {unknown} */
  let shown = Symbol();
  /** @param {any} value */
  function show(value) {
    showText(value);
    if (value === shown) return;
    shown = value;
    picker.value = hexOf(value) ?? "#000000";
    setAttribute(picker, "data-unset", !hexOf(value));
  }
  return { input, beside: [picker, input], below: [], show };
}

/**
 * Names and colours with commas between. A name is a click away, and each colour has a picker.
 * @type {typeof fieldFor}
 */
function list(control, attributes, set) {
  const input = element("input", { ...attributes, placeholder: "auto" });
  const showText = typed(input, parsed, set);
  const pickers = element("span", { class: "row" });
  /** @type {string[]} */
  let items = [];
  const colorsAt = () =>
    items.flatMap((item, index) =>
      !control.examples.includes(item) && hexOf(item.split(/ (?=#)/).at(-1)) ? [index] : [],
    );

  const names = control.examples.map((name) => {
    /** @param {MouseEvent} event */
    function choose(event) {
      const others = items.filter((item) => item !== name);
      const chosen = !event.shiftKey ? [name] : others.length < items.length ? others : [...items, name];
      set(chosen.join(", ") || null);
    }
    return button(name, choose, { class: "chip", title: "With Shift, add it to the others or take it out" });
  });
  const addColor = () =>
    set([...colorsAt().map((index) => items[index]), colorsAt().length ? "#2fa8ff" : "#ff5500"].join(", "));
  const add = iconButton("plus", `Add a colour to ${control.name}`, addColor, { class: "chip square" });

  /** @type {unknown} */
  let shown = Symbol();
  /** @param {any} value */
  function show(value) {
    const isFlat = Array.isArray(value) && value.every((item) => typeof item === "string");
    const text = isFlat ? value.join(", ") : textOf(value);
    showText(text);
    if (text === shown) return;
    shown = text;
    items = /^[[{]/.test(text)
      ? []
      : text
          .split(/,(?![^(]*\))/)
          .map((item) => item.trim())
          .filter(Boolean);
    for (const chip of names) setAttribute(chip, "aria-pressed", items.includes(chip.textContent));
    // A picker that is open must stay in the page.
    if (pickers.children.length !== colorsAt().length) fill(pickers, ...colorsAt().map((_, nth) => pickerOf(nth)));
    colorsAt().forEach((index, nth) => {
      /** @type {HTMLInputElement} */ (pickers.children[nth]).value = hexOf(items[index].split(/ (?=#)/).at(-1)) ?? "";
    });
  }

  /** @param {number} nth */
  function pickerOf(nth) {
    return swatch(`Pick colour ${nth + 1} of ${control.name}`, (hex, gesture) => {
      const index = colorsAt()[nth];
      const prefix = items[index].match(/^.* (?=#)/)?.[0] ?? ""; // as in "ink #f50" or "3 #f50"
      set(items.with(index, prefix + hex).join(", "), gesture);
    });
  }
  return { input, beside: [], below: [input, element("div", { class: "chips" }, ...names, pickers, add)], show };
}

/** @type {typeof fieldFor} */
function lines(control, attributes, set) {
  const input = element("textarea", { ...attributes, rows: 1, dir: "auto" });
  const parse = (/** @type {string} */ words) => (words || control.default !== null ? words : null);
  return { input, beside: [], below: [input], show: typed(input, parse, set, PAUSE_MILLISECONDS.words) };
}

/** @type {typeof fieldFor} */
function text(control, attributes, set) {
  const offers = element("datalist", { id: newId() }, ...control.examples.map((value) => element("option", { value })));
  const input = element("input", {
    ...attributes,
    placeholder: "auto",
    list: control.examples.length ? offers.id : null,
  });
  return { input, beside: [input, offers], below: [], show: typed(input, parsed, set) };
}

/** @type {typeof fieldFor} */
function file(control, attributes, set) {
  const input = element("input", { ...attributes, placeholder: "Drop a file" });
  const showText = typed(input, (name) => (/^[[{]/.test(name) ? parsed(name) : name || null), set);
  const choose = iconButton("file", `Choose a file for ${control.name}`, () => chooseFile(set), { class: "square" });
  const names = control.examples.map((name) => button(name, () => set(name), { class: "chip" }));
  /** @param {any} value */
  function show(value) {
    const before = input.value;
    showText(value);
    if (input.value !== before) input.scrollLeft = input.scrollWidth; // the end of a path says most
    for (const chip of names) setAttribute(chip, "aria-pressed", value === chip.textContent);
  }
  return {
    input,
    beside: [input, choose],
    below: names.length ? [element("div", { class: "chips" }, ...names)] : [],
    show,
  };
}
