// Edits are shown at once, and queued until the server confirms them, so a lost connection or a reload loses none.

/** @import { Change } from "./types.js" */
/** @import { Known } from "./restart.js" */

import { ask, Disconnected, onMessage, page } from "./connection.js";
import { withSelectedKeyAlone } from "./keyframes.js";
import { restore } from "./restart.js";
import { state, update } from "./state.js";
import { changed, same } from "./tables.js";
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
let lab = ""; // the id of the server that is connected
/** @type {Known | null} It keeps an earlier server's id until this tab's edits have been offered to the new server. */
let known = null;
let isRestoring = false;
/** @type {Map<object, { timer: number, commit: () => void }>} */
const typing = new Map();

/**
 * Applies changes to the preset. Edits with the same gesture are one undo step.
 * @param {Change[]} changes
 * @param {string} [gesture]
 * @returns {Promise<number>} The resulting version of the scene. Rejects if a value is refused.
 */
export function edit(changes, gesture) {
  return deliver("edit", { changes: withSelectedKeyAlone(changes), gesture });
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
  if (known && known.lab !== lab) return;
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

/** @param {Known} earlier */
async function restoreAfterRestart(earlier) {
  isRestoring = true;
  try {
    const hasEdits = unconfirmed.length > 0 || !same(earlier.table, earlier.clean);
    const isRestored = hasEdits && (await restore(earlier));
    const document = isRestored ? await ask("document_id") : "";
    known = null;
    unconfirmed = isRestored ? unconfirmed : [];
    for (const one of unconfirmed) {
      one.details.document = document;
      send(one);
    }
    showUnconfirmed();
  } catch (error) {
    if (!(error instanceof Disconnected)) throw error; // otherwise it is tried again after reconnecting
  } finally {
    isRestoring = false;
  }
}

export function startEdits() {
  // Stored only during a reload, so that a duplicated tab does not share this page's id.
  const stored = sessionStorage.getItem(STORAGE_KEY);
  sessionStorage.removeItem(STORAGE_KEY);
  if (stored) ({ id: page.id, count, unconfirmed, known = null } = JSON.parse(stored));
  addEventListener("pagehide", () => {
    finishTyping();
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ id: page.id, count, unconfirmed, known }));
  });
  addEventListener("beforeunload", (event) => {
    finishTyping();
    if (hasUnsavedWork()) event.preventDefault();
  });

  let clean = {};
  onMessage("hello", (message) => {
    lab = message.lab;
    unconfirmed.forEach(send);
  });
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
    clean = message.clean ?? clean;
    if (known && known.lab !== lab) {
      if (!isRestoring) restoreAfterRestart(known);
    } else if (message.document) {
      known = { lab, folder: state.folder, name: message.document.name, clean, table: message.document.table };
    }
    unconfirmed = unconfirmed.filter(({ details }) => details.number > message.lastEdit);
    showUnconfirmed();
  });
}
