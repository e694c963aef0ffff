// Shots and layers as bars along the time. A bar can be dragged, and so can its end.

/** @import { Layer } from "../core/types.js" */

import { button, drag, element } from "../core/dom.js";
import { editOrComplain } from "../core/edits.js";
import { childrenOf, kindOf, parentOf, placeOf, titleOf } from "../core/layers.js";
import { clamp, percent, rounded } from "../core/numbers.js";
import { selectedLayer } from "../core/state.js";
import { same } from "../core/tables.js";
import { moveLayer, selectLayer } from "../panel/structure.js";
import { framesFor, onFrame, shareOf, timeAt } from "./axis.js";
import { frameSeconds } from "./playhead.js";

/** @param {Layer} layer */
export function bar(layer) {
  const parent = parentOf(layer);
  if (!layer.span || !parent) return false;
  const [begins, ends] = layer.span;
  const [left, right] = layer.span.map((time) => clamp(shareOf(time), 0, 1));
  const isShot = kindOf(layer) === "shot";
  const shots = isShot ? childrenOf(parent, "shot").filter(({ span }) => span) : [];
  const overlap = isShot ? transitionSeconds(layer) / parent.rate : 0;
  // A shot must hold its own transition and the next shot's.
  const next = isShot ? shots[shots.indexOf(layer) + 1] : undefined;
  const shortest = Math.max(overlap + (next ? transitionSeconds(next) / parent.rate : 0), frameSeconds());

  const end = element("span", { class: "end" });
  const made = button([element("span", { class: "title" }, titleOf(layer)), end], () => selectLayer(layer), {
    class: `mark bar ${kindOf(layer)}`,
    "aria-label": `${placeOf(layer)}: ${titleOf(layer)}, ${begins.toFixed(2)} to ${ends.toFixed(2)} s`,
    "aria-pressed": same(layer.path, selectedLayer()?.path),
    "data-key": `bar ${layer.path}`,
    style: { left: percent(left), width: percent(right - left) },
  });
  made.style.setProperty("--overlap", percent(overlap / (ends - begins)));

  /**
   * @param {"at" | "seconds"} name
   * @param {number} value
   * @param {string} gesture
   */
  const set = (name, value, gesture) =>
    editOrComplain([{ path: [...layer.path, name], value: rounded(value) }], gesture);
  /** @type {(time: number, gesture: string) => void} */
  const beginAt = (time, gesture) => set("at", Math.max(0, parent.offset + parent.rate * onFrame(time)), gesture);
  /** @type {(time: number, gesture: string) => void} */
  const endAt = (time, gesture) => set("seconds", parent.rate * Math.max(onFrame(time) - begins, shortest), gesture);

  // The ruler stretches as a film grows, so a drag counts at the scale that it began with.
  end.onpointerdown = (press) => {
    press.stopPropagation();
    const secondsAPixel = timeAt({ clientX: 1 }) - timeAt({ clientX: 0 });
    drag(press, (event, gesture) => endAt(ends + (event.clientX - press.clientX) * secondsAPixel, gesture));
  };
  made.onpointerdown = (press) => {
    selectLayer(layer); // this redraws the bar, so no click follows
    if (isShot) reorder(press, layer, shots);
    else drag(press, (event, gesture) => beginAt(begins + timeAt(event) - timeAt(press), gesture));
  };
  made.onkeydown = (event) => {
    const seconds = framesFor(event) * frameSeconds();
    if (!seconds) return;
    event.preventDefault();
    if (isShot) endAt(ends + seconds, `nudge ${layer.path}`);
    else beginAt(begins + seconds, `nudge ${layer.path}`);
  };
  return made;
}

/** @param {Layer} shot */
function transitionSeconds({ settings }) {
  return settings.transition === "cut" ? 0 : settings.transition_seconds;
}

/**
 * A shot takes the place of the one that it is dropped on. It stays if it is dropped anywhere on its own span.
 * @param {PointerEvent} press
 * @param {Layer} shot
 * @param {Layer[]} shots  The visible shots of its film.
 */
function reorder(press, shot, shots) {
  /** @param {number} pixels */
  function shift(pixels) {
    const shown = document.querySelector(`[data-key="bar ${shot.path}"]`);
    if (shown instanceof HTMLElement) shown.style.marginLeft = `${pixels}px`;
  }
  drag(
    press,
    (event) => shift(event.clientX - press.clientX),
    (event) => {
      shift(0);
      const time = timeAt(event);
      if (shot.span && shot.span[0] <= time && time < shot.span[1]) return;
      const under = shots.findLast(({ span }) => span && span[0] <= time) ?? shots[0];
      if (under !== shot) moveLayer(shot, Number(under.path.at(-1)));
    },
  );
}
