// Colour pickers, and the fields for a colour and for CSS text that contains colours.

/** @import { MakeField } from "./fields.js" */
/** @import { SetValue } from "./typing.js" */

import { element, fill, newId, setAttribute } from "../core/dom.js";
import { rounded } from "../core/numbers.js";
import { textOf, typedInput } from "./typing.js";

const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
);

/**
 * Adds the # that design tools leave out of a hex colour.
 * @param {string} text
 */
export function withHash(text) {
  return text.trim().replace(/^(?=([\da-f]{3}|[\da-f]{6}|[\da-f]{8})$)/i, "#");
}

/**
 * Any CSS colour as #rrggbbaa, or null for anything else.
 * @param {unknown} value
 */
function hexOf(value) {
  const css = withHash(textOf(value));
  if (!CSS.supports("color", css)) return null;
  context.clearRect(0, 0, 1, 1);
  context.fillStyle = css;
  context.fillRect(0, 0, 1, 1);
  const channels = [...context.getImageData(0, 0, 1, 1).data];
  return `#${channels.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}

/**
 * Red, green and blue, from 0 to 1.
 * @param {string} hex
 */
export function channelsOf(hex) {
  return [1, 3, 5].map((index) => rounded(parseInt(hex.slice(index, index + 2), 16) / 255));
}

/**
 * The browser's colour picker. It has no alpha, so a picked colour keeps the alpha of the one that was shown.
 * @param {string} label
 * @param {SetValue} set
 */
export function colorPicker(label, set) {
  let gesture = newId();
  let alpha = "";
  /** @type {unknown} */
  let shown = Symbol();
  const input = element("input", { type: "color", "aria-label": `Pick ${label}`, title: `Pick ${label}` });
  input.oninput = () => set(input.value + alpha, gesture);
  input.onchange = () => (gesture = newId());

  /** @param {unknown} value */
  function show(value) {
    if (value === shown) return;
    shown = value;
    const hex = hexOf(value);
    input.value = hex?.slice(0, 7) ?? "#000000";
    alpha = hex?.slice(7).replace(/ff|00/, "") ?? "";
    setAttribute(input, "data-unset", !hex);
  }
  return { input, show };
}

/**
 * A picker for each colour inside some text, such as a gradient or "3 tomato".
 * @param {string} label
 * @param {SetValue} set  Receives the whole text.
 */
export function pickersInText(label, set) {
  const holder = element("span", { class: "pickers" });
  /** @type {ReturnType<typeof colorPicker>[]} */
  let pickers = [];
  let text = "";
  const colors = () =>
    [...text.matchAll(/#[\da-f]+|(rgb|hsl|hwb|lab|lch|oklab|oklch|color)a?\([^()]*\)|[a-z]+/gi)].filter(([token]) =>
      CSS.supports("color", token),
    );

  /** @param {string} value */
  function show(value) {
    if (value === text) return;
    text = value;
    const found = colors();
    // The pickers are made again only if their number changes, because an open one must stay in the page.
    if (found.length !== pickers.length) {
      pickers = found.map((_, nth) =>
        colorPicker(found.length > 1 ? `colour ${nth + 1} of ${label}` : label, (hex, gesture) => {
          const { index, 0: token } = colors()[nth];
          set(text.slice(0, index) + hex + text.slice(index + token.length), gesture);
        }),
      );
      fill(holder, ...pickers.map(({ input }) => input));
    }
    for (const [nth, picker] of pickers.entries()) picker.show(found[nth][0]);
  }
  return { holder, show };
}

/** @type {MakeField} */
export function colorField(control, attributes, set) {
  const input = element("input", { ...attributes, placeholder: "auto" });
  const typed = typedInput(input, (text) => set(withHash(text) || null));
  const picker = colorPicker(control.label, set);
  return {
    input,
    beside: [picker.input, input],
    below: [],
    show(value, actual) {
      typed.show(value);
      picker.show(value ?? actual);
    },
  };
}

/**
 * For a colour or gradient, a border, or a list of shadows.
 * @type {MakeField}
 */
export function paintField(control, attributes, set) {
  const example = control.help.match(/such as (.*)\./)?.[1];
  const input = element("input", { ...attributes, placeholder: example ? `e.g. ${example}` : "none" });
  const firstColor = colorPicker(control.label, set);
  const typed = typedInput(input, (text) => set(withHash(text) || null));
  const pickers = pickersInText(control.label, set);
  return {
    input,
    beside: [firstColor.input, pickers.holder, input],
    below: [],
    show(value) {
      typed.show(value);
      // The picker that gave an empty value its colour stays for as long as it is open.
      const isPicking = document.activeElement === firstColor.input;
      firstColor.input.hidden = !isPicking && Boolean(example || value);
      firstColor.show(isPicking ? value : null);
      pickers.show(isPicking ? "" : withHash(textOf(value)));
    },
  };
}
