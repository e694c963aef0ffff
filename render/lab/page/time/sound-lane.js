// The sound lane: the waveform of the mix, and a draggable label at the start of each sound.

/** @import { Layer } from "../core/types.js" */

import { button, drag, element, svg } from "../core/dom.js";
import { editOrComplain } from "../core/edits.js";
import { nameOf } from "../core/layers.js";
import { clamp, percent } from "../core/numbers.js";
import { onChangeOf, state } from "../core/state.js";
import { soundChange, soundsAt } from "../panel/sounds.js";
import { framesFor, isDeleteKey, onFrame, shareOf, timeAt } from "./axis.js";
import { ownTime, sceneTimeOf } from "./entries.js";
import { frameSeconds, pause, seek } from "./playhead.js";

/** Mixing is slow, so the waveform is requested only when a drag pauses. */
const REST_MILLISECONDS = 300;

const outline = svg("path");
const waveform = svg("svg", { class: "waveform", preserveAspectRatio: "none", "aria-hidden": true }, outline);

export function startWaveform() {
  let timer = 0;
  onChangeOf(
    () => state.preset?.id,
    () => drawPeaks([]),
  );
  onChangeOf(
    () => [state.preset?.id, state.preset?.sound, state.connected],
    () => {
      clearTimeout(timer);
      const version = state.preset?.sound;
      if (version && state.connected) timer = setTimeout(() => loadPeaks(version), REST_MILLISECONDS);
    },
  );
}

/** @param {string} version */
async function loadPeaks(version) {
  // If the request fails, it is repeated when the connection returns.
  const peaks = await fetch(`/waveform?version=${version}`).then(
    (response) => response.json(),
    () => [],
  );
  if (version === state.preset?.sound) drawPeaks(peaks);
}

/** @param {number[]} peaks */
function drawPeaks(peaks) {
  // The square root makes quiet sounds visible.
  const columns = peaks.map((peak, index) => [index, Math.sqrt(peak)]);
  const edge = [...columns.map(([x, y]) => [x, -y]), ...columns.toReversed()];
  waveform.setAttribute("viewBox", `0 -1 ${Math.max(peaks.length - 1, 1)} 2`);
  outline.setAttribute("d", peaks.length ? `M${edge.join(" ")}Z` : "");
}

export function soundLaneMadeFrom() {
  return [
    Boolean(state.preset?.sound),
    state.preset?.layers.map((layer) => [soundsAt(layer.path), layer.offset, layer.rate]),
  ];
}

export function soundMarks() {
  const shown = (state.preset?.layers ?? []).filter((layer) => layer.span || !layer.path.length);
  return [waveform, ...shown.flatMap((layer) => soundsAt(layer.path).map((_, index) => mark(layer, index)))];
}

/**
 * @param {Layer} layer
 * @param {number} index
 */
function mark(layer, index) {
  const sound = soundsAt(layer.path)[index];
  const time = sceneTimeOf(layer, { at: 0, ...sound });
  const name = nameOf(String(sound.file));
  const goTo = () => {
    pause();
    seek(time);
  };
  const made = button(element("span", { class: "title" }, name), goTo, {
    class: "mark bar sound",
    "aria-label": `${name} at ${time.toFixed(2)} s`,
    "data-key": `sound ${layer.path} ${index}`,
    style: { left: percent(clamp(shareOf(time), 0, 1)) },
  });

  /**
   * @param {number} wanted
   * @param {string} gesture
   */
  function moveTo(wanted, gesture) {
    const { start = 0, end = 0 } = state.preset?.clip ?? {};
    const value = { ...sound, at: ownTime(layer, onFrame(clamp(wanted, start, end - frameSeconds()))) };
    editOrComplain([soundChange(layer.path, index, value)], gesture);
  }
  made.onpointerdown = (press) =>
    drag(press, (event, gesture) => moveTo(time + timeAt(event) - timeAt(press), gesture));
  made.onkeydown = (event) => {
    const frames = framesFor(event);
    if (frames) moveTo(time + frames * frameSeconds(), `nudge sound ${layer.path} ${index}`);
    else if (isDeleteKey(event)) editOrComplain([soundChange(layer.path, index, null)]);
    else return;
    event.preventDefault();
  };
  return made;
}
