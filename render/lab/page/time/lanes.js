// The lanes under the ruler, with draggable marks for the entries of the selected layer's timeline.

/** @import { Layer, Path, Table } from "../core/types.js" */

import { button, drag, element } from "../core/dom.js";
import { deliver, editOrComplain } from "../core/edits.js";
import { settingsIn } from "../core/keyframes.js";
import { childrenOf, numberIn, timelineFileOf, titleOf } from "../core/layers.js";
import { clamp, percent } from "../core/numbers.js";
import { selectedLayer, state, update } from "../core/state.js";
import { entriesAt, same, valueAt } from "../core/tables.js";
import { complain, say } from "../core/toast.js";
import { framesFor, isDeleteKey, onFrame, shareOf, timeAt } from "./axis.js";
import { bar } from "./bars.js";
import { ENTRY_NAMES, keysOf, ownTime, removeEntry, sceneTimeOf } from "./entries.js";
import { frameSeconds, pause, seek } from "./playhead.js";
import { soundLaneMadeFrom, soundMarks } from "./sound-lane.js";

/** @typedef {{ entry: Table, path: Path }} Key */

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
  const selected = [state.selectedEntry, state.selectedSetting, layer?.path, layer?.offset, layer?.rate, lists, file];
  return [state.preset?.clip, selected, layer?.numbers, bars, soundLaneMadeFrom()];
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
    if (keys.length) made.push(laneOfKeys(layer, list, keys));
  }
  const keyed = entriesAt(state.table, [...layer.path, "keyframe"]).flatMap(settingsIn);
  for (const setting of new Map(keyed.map((path) => [String(path), path])).values()) {
    made.push(laneOfKeys(layer, "keyframe", keysOf(layer, setting), setting));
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
 * @param {string} list
 * @param {Key[]} keys
 * @param {Path | null} setting  For a track of keyframes, the setting that it shows.
 */
function laneOfKeys(layer, list, keys, setting = null) {
  const track = { layer, list, keys, setting, name: String(setting?.at(-1) ?? list) };
  const shares = keys.map(({ entry }) => clamp(shareOf(sceneTimeOf(layer, entry)), 0, 1));
  const [first, last] = [Math.min(...shares), Math.max(...shares)];
  const thread = element("span", {
    class: `thread ${list}`,
    style: { left: percent(first), width: percent(last - first) },
  });
  const marks = keys.map((key) => mark(track, key));
  return lane(track.name, list === "pointer" || list === "keyframe" ? [thread, ...marks] : marks);
}

/**
 * @param {{ layer: Layer, list: string, keys: Key[], setting: Path | null, name: string }} track
 * @param {Key} key
 */
function mark({ layer, list, keys, setting, name }, { entry, path }) {
  const time = sceneTimeOf(layer, entry);
  const label = `${ENTRY_NAMES[list]}${setting ? ` of ${name}` : ""} at ${numberIn(layer, entry.at).toFixed(2)} s`;
  const isSelected = same(path, state.selectedEntry) && (!setting || same(setting, state.selectedSetting));
  /** @param {Path} selectedEntry */
  const select = (selectedEntry) => {
    pause();
    update({ selectedEntry, selectedSetting: setting, tool: "select" });
  };
  // Marks on one frame cover each other, so a click on the selected one selects the next.
  const click = () => {
    const stacked = keys.filter((other) => Math.abs(sceneTimeOf(layer, other.entry) - time) < frameSeconds() / 2);
    const next = stacked[(stacked.findIndex((other) => other.path === path) + 1) % stacked.length];
    const chosen = isSelected ? next.path : path;
    made.parentElement
      ?.querySelector(`[data-key="${CSS.escape(`${name} ${chosen}`)}"]`)
      ?.closest("button")
      ?.focus();
    select(chosen);
    if (!setting) seek(time); // the playhead follows a selected keyframe by itself
  };
  const made = button(null, click, {
    class: `mark ${list}`,
    title: label,
    "aria-label": label,
    "aria-pressed": isSelected,
    "data-key": `${name} ${path}`,
    "data-pressed": entry.down === true,
    "data-away": entry.away === true,
    style: { left: percent(clamp(shareOf(time), 0, 1)) },
  });
  if (list === "message") {
    const usual = state.declarations?.entries.message.find((control) => control.name === "duration")?.default;
    made.style.width = percent(shareOf(time + numberIn(layer, entry.duration ?? usual) / layer.rate) - shareOf(time));
    made.dataset.direction = entry.direction ?? "right";
  }

  /**
   * @param {number} wanted
   * @param {string} gesture
   */
  function moveTo(wanted, gesture) {
    const { start = 0, end = 0 } = state.preset?.clip ?? {};
    select(path);
    editOrComplain([{ path: [...path, "at"], value: ownTime(layer, onFrame(clamp(wanted, start, end))) }], gesture);
  }
  made.onpointerdown = (press) => {
    const grip = time - timeAt(press);
    drag(press, (event, gesture) => moveTo(timeAt(event) + grip, gesture));
  };
  made.onkeydown = (event) => {
    const frames = framesFor(event);
    if (frames) {
      moveTo(time + frames * frameSeconds(), `nudge ${path}`);
    } else if (isDeleteKey(event)) {
      select(path);
      removeEntry(path);
    } else {
      return;
    }
    event.preventDefault();
  };
  return made;
}
