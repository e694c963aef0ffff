// Draws the server's pictures on a canvas, in the order in which they were sent.

/** @import { Picture } from "../core/types.js" */

import { onMessage, tell } from "../core/connection.js";
import { element } from "../core/dom.js";
import { onChangeOf, state, update } from "../core/state.js";

/** During playback, the rest of the page is updated at most this often. */
const PLAYING_UPDATE_MILLISECONDS = 150;

export function picture() {
  const canvas = element("canvas", { role: "img", "aria-label": "Preview" });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  let updatedAt = 0;
  let painted = Promise.resolve();

  /**
   * @param {Picture} header
   * @param {ImageBitmap} bitmap
   */
  function paint(header, bitmap) {
    if (canvas.width !== bitmap.width || canvas.height !== bitmap.height) {
      canvas.width = bitmap.width;
      canvas.height = bitmap.height;
    }
    context.globalCompositeOperation = "copy";
    context.drawImage(bitmap, 0, 0);
    bitmap.close();
    // For scripts and tests that wait for a picture.
    Object.assign(canvas.dataset, { time: header.time, version: header.version, exact: header.exact });
    canvas.dispatchEvent(new CustomEvent("picture", { detail: header }));
    Object.assign(state, { picture: header, failure: null });
    if (state.playing && performance.now() - updatedAt < PLAYING_UPDATE_MILLISECONDS) return;
    updatedAt = performance.now();
    update();
  }

  onMessage("picture", ({ header, file }) => {
    const decoded = createImageBitmap(file, { colorSpaceConversion: "none" });
    painted = painted
      .then(async () => {
        const bitmap = await decoded;
        if (header.document === state.preset?.id) paint(header, bitmap);
      })
      .catch(reportError)
      .finally(() => tell("seen"));
  });
  onMessage("problem", (failure) => {
    painted = painted.then(() => {
      if (failure.document === state.preset?.id) update({ failure });
    });
  });
  onChangeOf(
    () => state.preset?.id,
    () => {
      context.clearRect(0, 0, canvas.width, canvas.height);
      for (const name of ["time", "version", "exact"]) delete canvas.dataset[name];
    },
  );
  return canvas;
}

/**
 * A pointer event's position, in fractions of the frame.
 * @param {HTMLElement} frame
 * @param {MouseEvent} event
 */
export function placeIn(frame, event) {
  const { left, top, width, height } = frame.getBoundingClientRect();
  return { x: (event.clientX - left) / width, y: (event.clientY - top) / height };
}
