// The lanes under the ruler, with draggable marks for the entries of the selected layer's timeline.

/** @import { Layer, Path, Table } from "../core/types.js" */

import { button, drag, element } from "../core/dom.js";
import { deliver, editOrComplain } from "../core/edits.js";
import { childrenOf, timelineFileOf, titleOf } from "../core/layers.js";
import { clamp, percent, secondsOf } from "../core/numbers.js";
import { selectedLayer, state, update } from "../core/state.js";
import { entriesAt, same, valueAt } from "../core/tables.js";
import { complain, say } from "../core/toast.js";
import { framesFor, onFrame, shareOf, timeAt } from "./axis.js";
import { bar } from "./bars.js";
import { ENTRY_NAMES, keysOf, ownTime, removeEntry, sceneTimeOf, settingsIn } from "./entries.js";
import { frameSeconds, pause, seek } from "./playhead.js";
import { soundLaneMadeFrom, soundMarks } from "./sound-lane.js";

const INPUT_LISTS = ["pointer", "tap", "message"];

export function lanesMadeFrom() {
  const layer = selectedLayer();
  const lists = [...INPUT_LISTS, "keyframe"].map((list) => layer && valueAt(state.table, [...layer.path, list]));
  const bars = state.preset?.layers.map((one) => [
    one.span,
    titleOf(one),
    one.settings.transition,
    one.settings.transition_seconds,
  ]);
  const file = [timelineFileOf(layer), layer?.scripted];
  const selected = [state.selectedEntry, layer?.path, layer?.offset, layer?.rate, lists, file];
  return [state.preset?.clip, selected, bars, soundLaneMadeFrom()];
}

export function lanes() {
  const preset = state.preset?.layers[0];
  if (!preset) return [];
  return [...lanesIn(preset), ...(state.preset?.sound ? [lane("sound", soundMarks())] : [])];
}

/**
 * A layer's shots share one lane, and each child layer has its own. Only the selected layer shows its keys.
 * @param {Layer} layer
 * @returns {HTMLElement[]}
 */
function lanesIn(layer) {
  const shots = childrenOf(layer, "shot");
  const layers = [...childrenOf(layer, "mask"), ...childrenOf(layer, "layer")].filter(({ span }) => span);
  return [
    ...(layer === selectedLayer() ? keyLanes(layer) : []),
    ...(shots.length ? [lane("shots", shots.map(bar))] : []),
    ...shots.flatMap(lanesIn),
    ...layers.flatMap((one) => [lane(one.effect ?? "group", [bar(one)]), ...lanesIn(one)]),
  ];
}

/** @param {Layer} layer */
function keyLanes(layer) {
  const file = timelineFileOf(layer);
  const made = file ? [lane("timeline", [fileBar(layer, file)])] : [];
  for (const list of INPUT_LISTS) {
    const entries = entriesAt(state.table, [...layer.path, list]);
    const keys = entries.map((entry, index) => ({ entry, path: [...layer.path, list, index] }));
    if (keys.length) made.push(laneOfKeys(layer, list, list, keys));
  }
  const keyed = entriesAt(state.table, [...layer.path, "keyframe"]).flatMap(settingsIn);
  for (const setting of new Map(keyed.map((path) => [String(path), path])).values()) {
    made.push(laneOfKeys(layer, String(setting.at(-1)), "keyframe", keysOf(layer, setting)));
  }
  return made;
}

/**
 * A file's entries cannot be dragged until they have been copied into the preset.
 * @param {Layer} layer
 * @param {string} file
 */
function fileBar(layer, file) {
  const [left, right] = (layer.scripted ?? [0, 0]).map((time) => clamp(shareOf(time), 0, 1));
  const copy = () =>
    deliver("own_script", { layer: layer.path }).then(() => say(`The preset has its own copy of ${file}`), complain);
  return button(element("span", { class: "title" }, `Edit ${file} here`), copy, {
    class: "mark bar file",
    title: "Copies its entries into the preset, and leaves the file as it is",
    style: { left: `min(${percent(left)}, 100% - 180px)`, width: percent(right - left) },
  });
}

/**
 * @param {string} name
 * @param {(Element | false)[]} content
 */
function lane(name, content) {
  const title = element("span", { class: "lane-name", title: name }, name);
  return element(
    "div",
    { class: "lane-row", role: "group", "aria-label": `Track of ${name}` },
    title,
    element("div", { class: "lane" }, ...content),
  );
}

/**
 * @param {Layer} layer
 * @param {string} name
 * @param {string} list
 * @param {{ entry: Table, path: Path }[]} keys
 */
function laneOfKeys(layer, name, list, keys) {
  const shares = keys.map(({ entry }) => clamp(shareOf(sceneTimeOf(layer, entry)), 0, 1));
  const [first, last] = [Math.min(...shares), Math.max(...shares)];
  const thread = element("span", {
    class: `thread ${list}`,
    style: { left: percent(first), width: percent(last - first) },
  });
  const marks = keys.map(({ entry, path }) => mark(layer, name, list, entry, path));
  return lane(name, list === "pointer" || list === "keyframe" ? [thread, ...marks] : marks);
}

/**
 * @param {Layer} layer
 * @param {string} name
 * @param {string} list
 * @param {Table} entry
 * @param {Path} path
 */
function mark(layer, name, list, entry, path) {
  const time = sceneTimeOf(layer, entry);
  const label = `${ENTRY_NAMES[list]}${list === "keyframe" ? ` of ${name}` : ""} at ${secondsOf(entry.at).toFixed(2)} s`;
  const select = () => {
    pause();
    seek(time);
    update({ selectedEntry: path, tool: "select" });
  };
  const made = button(null, select, {
    class: `mark ${list}`,
    title: label,
    "aria-label": label,
    "aria-pressed": same(path, state.selectedEntry),
    "data-key": `${name} ${path}`,
    "data-pressed": entry.down === true,
    "data-away": entry.away === true,
    style: { left: percent(clamp(shareOf(time), 0, 1)) },
  });
  if (list === "message") {
    const usual = state.declarations?.entries.message.find((control) => control.name === "duration")?.default;
    made.style.width = percent(shareOf(time + secondsOf(entry.duration ?? usual) / layer.rate) - shareOf(time));
    made.dataset.direction = entry.direction ?? "right";
  }

  /**
   * @param {number} wanted
   * @param {string} gesture
   */
  function moveTo(wanted, gesture) {
    const { start = 0, end = 0 } = state.preset?.clip ?? {};
    editOrComplain([{ path: [...path, "at"], value: ownTime(layer, onFrame(clamp(wanted, start, end))) }], gesture);
  }
  made.onpointerdown = (press) => {
    const grip = time - timeAt(press);
    drag(press, (event, gesture) => {
      update({ selectedEntry: path });
      moveTo(timeAt(event) + grip, gesture);
    });
  };
  made.onkeydown = (event) => {
    const frames = framesFor(event);
    if (frames) moveTo(time + frames * frameSeconds(), `nudge ${path}`);
    else if (event.key === "Delete" || event.key === "Backspace") removeEntry(path);
    else return;
    event.preventDefault();
  };
  return made;
}
