// The WebSocket to the server, which reconnects whenever it drops. tab.py describes the messages.

import { state, update } from "./state.js";

const RETRY_MILLISECONDS = [100, 300, 1000, 2000];
const LOOKING = "Looking for the server. Your edits are kept in this tab.";
const RESTARTED = "The lab was restarted. Open its new address in any tab, and your edits are restored.";

export class Disconnected extends Error {
  constructor() {
    super("The lab's server cannot be reached");
  }
}

/** @type {WebSocket | null} */
let socket = null;
let failures = 0;
let asks = 0;
/** @type {Map<number, { resolve: (result: any) => void, reject: (error: Error) => void }>} */
const waiting = new Map();
/** @type {Record<string, ((message: any) => void)[]>} */
const listeners = {};

/** The server numbers each page's edits under this id. */
/** @type {{ id: string }} */
export const page = { id: crypto.randomUUID() };

/**
 * @param {string} type
 * @param {(message: any) => void} listener
 */
export function onMessage(type, listener) {
  listeners[type] ??= [];
  listeners[type].push(listener);
}

/**
 * Sends a request that needs no reply. It is dropped if there is no connection.
 * @param {string} action
 * @param {object} details
 */
export function tell(action, details = {}) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ do: action, ...details }));
}

/**
 * @param {string} action
 * @param {object} details
 * @returns {Promise<any>}
 */
export function ask(action, details = {}) {
  return new Promise((resolve, reject) => {
    if (socket?.readyState !== WebSocket.OPEN) throw new Disconnected();
    waiting.set(++asks, { resolve, reject });
    tell(action, { ...details, ask: asks });
  });
}

export function connect() {
  socket = new WebSocket(`ws://${location.host}/socket?page=${page.id}`);
  socket.binaryType = "arraybuffer";
  socket.onmessage = ({ data }) => {
    const message = typeof data === "string" ? JSON.parse(data) : pictureIn(data);
    for (const listener of listeners[message.type] ?? []) listener(message);
  };
  socket.onclose = () => {
    for (const { reject } of waiting.values()) reject(new Disconnected());
    waiting.clear();
    update({ connected: false });
    explainDisconnection();
    setTimeout(connect, RETRY_MILLISECONDS[Math.min(failures++, RETRY_MILLISECONDS.length - 1)]);
  };
}

/** A lab that was restarted on this port has a new token. A refused WebSocket gives no reason, but a request does. */
async function explainDisconnection() {
  update({ offline: state.offline || LOOKING });
  const response = await fetch("/", { method: "HEAD" }).catch(() => null);
  if (!state.connected) update({ offline: response?.status === 403 ? RESTARTED : LOOKING });
}

/** @param {ArrayBuffer} data */
function pictureIn(data) {
  const length = new DataView(data).getUint32(0);
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(data, 4, length)));
  return { type: "picture", header, file: new Blob([new Uint8Array(data, 4 + length)]) };
}

onMessage("hello", ({ folder, declarations }) => {
  failures = 0;
  update({ connected: true, offline: "", folder, declarations });
});

onMessage("reply", (reply) => {
  const asker = waiting.get(reply.ask);
  waiting.delete(reply.ask);
  if ("error" in reply) asker?.reject(new Error(reply.error));
  else asker?.resolve(reply.result);
});
