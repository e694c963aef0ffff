// Text inputs: when typed text becomes an edit, and how it is discarded.

import { newId } from "../core/dom.js";
import { afterTyping, finishTyping } from "../core/edits.js";

/** @typedef {(value: any, gesture?: string) => void} SetValue  Null restores the default. */

const LIVE_DELAY_MILLISECONDS = 60;
const NEVER_MILLISECONDS = 2 ** 31 - 1;

/** @type {Map<HTMLElement, () => void>} The elements that show text which is not in the preset, and how to discard it. */
export const pendingInput = new Map();

/** @returns {boolean} Whether any visible field held unfinished or refused text. */
export function discardPendingInput() {
  const pending = [...pendingInput];
  pendingInput.clear();
  for (const [, discard] of pending) discard();
  return pending.some(([field]) => field.checkVisibility());
}

/** Escape and Undo first discard unfinished or refused text, and only otherwise have their usual meaning. */
export function startDiscardKeys() {
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const isUndo = (event.ctrlKey || event.metaKey) && !event.shiftKey && event.key?.toLowerCase() === "z";
    if (!(isUndo || event.key === "Escape") || document.querySelector("dialog[open]")) return;
    if (discardPendingInput()) event.preventDefault();
  }
  addEventListener("keydown", onKey, { capture: true });
}

/**
 * Makes an input commit its text on Enter, on leaving it, or before a save. So 99999 never passes through 999.
 * A live input, for words, commits after each pause in typing instead.
 * @param {HTMLInputElement | HTMLTextAreaElement} input
 * @param {(text: string) => void} commit
 */
export function typedInput(input, commit, isLive = false) {
  let isTyping = false;
  let shown = "";
  let textAtFocus = "";

  /** Abandons whatever is being typed, and shows this text. */
  function replace(text = shown) {
    isTyping = false;
    pendingInput.delete(input);
    input.value = text;
  }

  function finish() {
    if (!isTyping) return;
    if (!isLive) replace(input.value);
    commit(input.value);
  }

  input.spellcheck = false;
  input.autocomplete = "off";
  input.addEventListener("focus", () => (textAtFocus = input.value));
  input.addEventListener("input", () => {
    isTyping = true;
    if (!isLive) pendingInput.set(input, () => replace());
    afterTyping(input, finish, isLive ? LIVE_DELAY_MILLISECONDS : NEVER_MILLISECONDS);
  });
  for (const type of ["change", "blur"]) {
    input.addEventListener(type, () => {
      finishTyping();
      isTyping = false;
    });
  }
  input.addEventListener("keydown", (event) => {
    if (!isLive || /** @type {KeyboardEvent} */ (event).key !== "Escape" || input.value === textAtFocus) return;
    replace(textAtFocus);
    commit(textAtFocus);
  });

  /** @param {unknown} value */
  function show(value) {
    shown = textOf(value);
    if (!isTyping && input.value !== shown) input.value = shown;
  }
  return { show, replace };
}

/**
 * Wraps `set` so that all the edits made while `input` has the focus are undone together.
 * @param {HTMLElement} input
 * @param {SetValue} set
 * @returns {(value: any) => void}
 */
export function asOneGesture(input, set) {
  let gesture = newId();
  input.addEventListener("focus", () => (gesture = newId()));
  return (value) => set(value, gesture);
}

/**
 * @param {unknown} value
 * @returns {string}
 */
export function textOf(value) {
  if (typeof value === "number") return String(Number.isInteger(value) ? value : Number(value.toPrecision(5)));
  return Array.isArray(value) ? value.map(textOf).join(", ") : String(value ?? "");
}

/**
 * A number if the text spells one, with a decimal point or comma. Other text is left for the server to read or refuse.
 * @param {string} text
 */
export function numberOrText(text) {
  const trimmed = text.trim();
  const hasThousandsComma = /^[1-9]\d{0,2},\d{3}$/.test(trimmed);
  const isDecimal = /^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i.test(trimmed) && !hasThousandsComma;
  const value = Number(trimmed.replace(",", "."));
  return isDecimal && Number.isFinite(value) ? value : trimmed || null;
}
