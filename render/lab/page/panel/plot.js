/** @import { Measured } from "./inspector.js" */

import { svg } from "../core/dom.js";
import { rounded } from "../core/numbers.js";
import { sceneTimeInClip } from "../time/axis.js";

const [WIDTH, HEIGHT] = [288, 112];
const [TOP, FOOT] = [8, 94];

/**
 * Plots the probe's difference from the first frame over time, with dots at the peak, the half-life and the fade.
 * @param {Measured} measured
 */
export function plot({ times, levels, figures }) {
  const end = times[times.length - 1];
  const peak = Math.max(...levels);
  const x = (/** @type {number} */ time) => rounded((time / end) * WIDTH, 1);
  const y = (/** @type {number} */ level) => rounded(FOOT - (level / peak) * (FOOT - TOP), 1);
  const label = (/** @type {number} */ time) => sceneTimeInClip(time).toFixed(1);
  const points = times.map((time, index) => `${x(time)},${y(levels[index])}`).join(" ");

  /** @type {[number | null, number][]} Seconds after the peak, and the level as a share of the peak. */
  const moments = [
    [0, 1],
    [figures.half_life_seconds, 0.5],
    [figures.fade_seconds, 0.05],
  ];
  const dots = moments.map(
    ([after, share]) =>
      after !== null && svg("circle", { cx: x((figures.peak_at ?? 0) + after), cy: y(share * peak), r: 3 }),
  );
  return svg(
    "svg",
    { class: "plot", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "Brightness against seconds" },
    svg("polygon", { points: `0,${FOOT} ${points} ${WIDTH},${FOOT}` }),
    svg("line", { x1: 0, x2: WIDTH, y1: FOOT, y2: FOOT }),
    svg("polyline", { points }),
    ...dots,
    svg("text", { x: 0, y: HEIGHT - 3 }, label(0)),
    svg("text", { x: WIDTH / 2, y: HEIGHT - 3, "text-anchor": "middle" }, label(end / 2)),
    svg("text", { x: WIDTH, y: HEIGHT - 3, "text-anchor": "end" }, `${label(end)} s`),
  );
}
