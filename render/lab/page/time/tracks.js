// The ruler, the playhead and the lanes.

import { drag, element, fill, setAttribute } from "../core/dom.js";
import { niceStep, percent, rounded } from "../core/numbers.js";
import { onChangeOf, state } from "../core/state.js";
import { shareOf, timeAt } from "./axis.js";
import { followSelectedKey } from "./entries.js";
import { lanes, lanesMadeFrom } from "./lanes.js";
import { now, onPlayhead, pause, seek } from "./playhead.js";
import { startWaveform } from "./sound-lane.js";

const MAX_LABELS = 12;

export function tracks() {
  const ruler = element("div", { class: "ruler", id: "ruler", role: "slider", tabindex: 0, "aria-label": "Playhead" });
  const playhead = element("div", { class: "playhead" });
  const list = element("div", { class: "lanes" });
  const all = element("div", { class: "tracks" }, ruler, list, element("div", { class: "playhead-rail" }, playhead));

  all.onpointerdown = (press) => {
    if (!(press.target instanceof Element) || !press.target.matches(".ruler, .lane")) return;
    pause();
    seek(timeAt(press));
    drag(press, (event) => seek(timeAt(event)));
  };

  function showPlayhead() {
    playhead.style.translate = percent(shareOf(now()));
    // During playback, do not announce every frame to a screen reader.
    if (!state.playing) setAttribute(ruler, "aria-valuenow", rounded(now()));
  }
  onPlayhead("move", showPlayhead);
  onChangeOf(() => state.playing, showPlayhead);
  onChangeOf(
    () => [state.preset?.id, state.preset?.clip],
    () => {
      const { start = 0, end = 1 } = state.preset?.clip ?? {};
      setAttribute(ruler, "aria-valuemin", start);
      setAttribute(ruler, "aria-valuemax", end);
      fill(ruler, ...ticks(start, end));
      showPlayhead();
    },
  );
  startWaveform();
  followSelectedKey();
  onChangeOf(lanesMadeFrom, () => fill(list, ...lanes()));
  return all;
}

/**
 * @param {number} start
 * @param {number} end
 */
function ticks(start, end) {
  const every = niceStep((end - start) / MAX_LABELS);
  const made = [];
  for (let index = Math.ceil(start / every); index * every < end - every / 3; index++) {
    const time = rounded(index * every, 6);
    made.push(element("span", { style: { left: percent(shareOf(time)) } }, String(time)));
  }
  return made;
}
