// Help for the control under the pointer or in focus, and the labels that stand for keys and flags in messages.

/** @import { Control } from "../core/types.js" */

import { element, fill } from "../core/dom.js";
import { selectedLayer, state } from "../core/state.js";

/** @type {WeakMap<Element, () => { title: string, key: string, text: string }>} */
export const helpOf = new WeakMap();

/**
 * The strip at the bottom of the panel. It has a place of its own, so that help never covers the picture.
 * @param {HTMLElement} panel
 */
export function helpStrip(panel) {
  // Screen readers get the same text as each input's description.
  const strip = element("div", { class: "help", "aria-hidden": true });
  /** @param {EventTarget | null} target */
  function showHelpFor(target) {
    const row = target instanceof Element && target.closest(".control");
    const help = row && helpOf.get(row)?.();
    if (!help) return fill(strip, element("p", {}, "Point at a control to see what it does."));
    const heading = element("span", {}, element("strong", {}, help.title), element("code", {}, help.key));
    fill(strip, element("p", {}, heading, help.text));
  }
  // pointerover would also fire when the keyboard scrolls another row under a pointer that is at rest.
  panel.addEventListener("pointermove", (event) => event.buttons || showHelpFor(event.target));
  panel.addEventListener("focusin", (event) => showHelpFor(event.target));
  panel.addEventListener("pointerleave", () => showHelpFor(document.activeElement));
  showHelpFor(null);
  return strip;
}

/**
 * Turns a name such as "bold_font" or "top-left" into "Bold font" or "Top left".
 * @param {string} name
 */
export function plainLabel(name) {
  return name.replace(/[_.-]+/g, " ").replace(/^./, (letter) => letter.toUpperCase());
}

/**
 * Replaces the flags and keys in a message, such as --hover or word_color, with the labels of their controls.
 * @param {string} message
 */
export function withLabels(message) {
  const { effects = {}, options = [], layer = [], shot = [] } = state.declarations ?? {};
  const used = [selectedLayer(), ...(state.preset?.layers ?? [])].map((one) => effects[one?.effect ?? ""]);
  /** @type {Control[]} */
  const controls = [
    ...(state.preset?.uniforms ?? []).flatMap((one) => one.controls),
    ...used.flatMap((effect) => effect?.controls ?? []),
    ...options,
    ...layer,
    ...shot,
  ];
  /** @param {string} name */
  function labelOf(name) {
    const control = controls.find((one) => one.name === name.replaceAll("-", "_"));
    return control && `“${control.label}”`;
  }
  return message
    .replace(/(?<=^|\s)--uniform (\w+)=VALUE/g, (whole, name) => labelOf(name) ?? whole)
    .replace(/(?<=^|\s)([Gg]ive )?--([a-z][\w-]*)( FILE| DIR| WxH| [\d.]*\d)?/g, (whole, give, name, argument = "") => {
      const label = labelOf(name);
      if (!label) return whole;
      const verb = give ? (give === "Give " ? "Set " : "set ") : "";
      return verb + label + (/\d/.test(argument) ? ` to${argument}` : "");
    })
    .replace(/(?<=^|\s)[a-z]+(_[a-z]+)+(?=[\s,;]|\.?$|\. )/g, (name) => labelOf(name) ?? name);
}
