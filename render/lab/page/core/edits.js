// Edits are shown at once, and queued until the server confirms them, so a lost connection or a reload loses none.

/** @import { Change } from "./types.js" */

import { ask, Disconnected, onMessage, page } from "./connection.js";
import { state, update } from "./state.js";
import { changed } from "./tables.js";
import { complain } from "./toast.js";

/**
 * @typedef {object} Edit
 * @property {string} action
 * @property {{ number: number, document: string, changes?: Change[] }} details
 * @property {(version: number) => void} [resolve]
 * @property {(error: Error) => void} [reject]
 */

const STORAGE_KEY = "unconfirmed edits";

/** @type {Edit[]} */
let unconfirmed = [];
let count = 0;
/** @type {Map<object, { timer: number, commit: () => void }>} */
const typing = new Map();

/**
 * Applies changes to the preset. Edits with the same gesture are one undo step.
 * @param {Change[]} changes
 * @param {string} [gesture]
 * @returns {Promise<number>} The resulting version of the scene. Rejects if a value is refused.
 */
export function edit(changes, gesture) {
  return deliver("edit", { changes, gesture });
}

/**
 * Like `edit`, but shows a refusal as a toast. It is for edits that have no control to show an error.
 * @param {Change[]} changes
 * @param {string} [gesture]
 */
export function editOrComplain(changes, gesture) {
  edit(changes, gesture).catch(complain);
}

/**
 * @param {string} action
 * @param {object} details
 * @returns {Promise<number>}
 */
export function deliver(action, details) {
  return new Promise((resolve, reject) => {
    const one = { action, details: { ...details, number: ++count, document: state.preset?.id ?? "" }, resolve, reject };
    unconfirmed.push(one);
    showUnconfirmed();
    send(one);
  });
}

/**
 * Commits what is typed into a field once the typing pauses.
 * @param {object} field
 * @param {() => void} commit
 * @param {number} milliseconds
 */
export function afterTyping(field, commit, milliseconds) {
  clearTimeout(typing.get(field)?.timer);
  typing.set(field, { commit, timer: setTimeout(finishTyping, milliseconds) });
}

export function finishTyping() {
  for (const { timer, commit } of typing.values()) {
    clearTimeout(timer);
    commit();
  }
  typing.clear();
}

export function hasUnsavedWork() {
  return Boolean(state.preset?.dirty || state.unconfirmed);
}

/** @param {Edit} one */
async function send(one) {
  try {
    const version = await ask(one.action, one.details);
    one.resolve?.(version);
  } catch (error) {
    if (error instanceof Disconnected) return;
    unconfirmed = unconfirmed.filter((other) => other !== one);
    showUnconfirmed();
    (one.reject ?? complain)(/** @type {Error} */ (error));
  }
}

function showUnconfirmed() {
  const own = unconfirmed.filter(({ details }) => details.document === state.preset?.id);
  const changes = own.flatMap(({ details }) => details.changes ?? []);
  update({ table: changed(state.preset?.table ?? {}, changes), unconfirmed: unconfirmed.length });
}

export function startEdits() {
  // Stored only during a reload, so that a duplicated tab does not share this page's id.
  const stored = sessionStorage.getItem(STORAGE_KEY);
  sessionStorage.removeItem(STORAGE_KEY);
  if (stored) ({ id: page.id, count, unconfirmed } = JSON.parse(stored));
  addEventListener("pagehide", () => {
    finishTyping();
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ id: page.id, count, unconfirmed }));
  });
  addEventListener("beforeunload", (event) => {
    finishTyping();
    if (hasUnsavedWork()) event.preventDefault();
  });

  onMessage("hello", () => unconfirmed.forEach(send));
  onMessage("state", (message) => {
    if (message.document?.id !== state.preset?.id) {
      update({
        selectedLayer: [],
        selectedEntry: null,
        picture: null,
        failure: null,
        galleryOpen: false,
        tool: "select",
      });
    }
    update({ told: true, preset: message.document, export: message.export });
    unconfirmed = unconfirmed.filter(({ details }) => details.number > message.lastEdit);
    showUnconfirmed();
  });
}
