// The playback controls.

import { element, fill, icon, iconButton, setAttribute, setText } from "../core/dom.js";
import { onChange, onChangeOf, selectedLayer, state, update } from "../core/state.js";
import { addEntry, ENTRY_NAMES } from "./entries.js";
import { now, onPlayhead, seek, setPlaybackSpeed, step, togglePlaying } from "./playhead.js";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2];

export function transport() {
  const play = iconButton("play", "Play", togglePlaying, { class: "square play" });
  const time = element("span");
  const length = element("span", { class: "hint" });
  const loop = iconButton("loop", "Loop playback", () => update({ looping: !state.looping }));
  const sound = iconButton("sound", "Sound", () => update({ muted: !state.muted }));
  const speed = element(
    "select",
    { class: "bare", "aria-label": "Playback speed", onchange: () => setPlaybackSpeed(Number(speed.value)) },
    ...SPEEDS.map((value) => element("option", { value, selected: value === 1 }, `${value}×`)),
  );

  // After a choice with the mouse, the keyboard goes back to the shortcuts.
  speed.onpointerdown = () => speed.addEventListener("change", () => speed.blur(), { once: true });

  const showTime = () => setText(time, now().toFixed(2));
  onPlayhead("move", showTime);
  onChange(() => {
    showTime();
    setText(length, ` / ${(state.preset?.clip?.end ?? 0).toFixed(2)} s`);
    setAttribute(loop, "aria-pressed", state.looping);
    setAttribute(sound, "aria-pressed", !state.muted);
    setAttribute(sound, "hidden", !state.preset?.sound);
  });
  onChangeOf(
    () => state.playing,
    () => {
      play.title = play.ariaLabel = state.playing ? "Pause" : "Play";
      fill(play, icon(state.playing ? "pause" : "play"));
    },
  );

  return element(
    "div",
    { class: "transport" },
    element("div", { class: "clock" }, time, length),
    element(
      "div",
      { class: "row" },
      iconButton("first", "Go to the start", () => seek(0)),
      iconButton("back", "Previous frame", () => step(-1)),
      play,
      iconButton("forward", "Next frame", () => step(1)),
      loop,
    ),
    element("div", { class: "row" }, sound, speed, adder()),
  );
}

/** A menu that adds a pointer key, a tap or a message at the playhead. */
function adder() {
  const menu = element("select", { class: "bare", "aria-label": "Add at the playhead" });
  menu.onchange = () => {
    addEntry(menu.value);
    menu.value = "";
    menu.blur();
  };
  onChangeOf(
    () => selectedLayer()?.reads,
    () => {
      const lists = selectedLayer()?.reads ?? [];
      menu.hidden = lists.length === 0;
      const options = lists.map((list) => element("option", { value: list }, ENTRY_NAMES[list]));
      fill(menu, element("option", { value: "", hidden: true }, "Add"), ...options);
    },
  );
  return menu;
}
