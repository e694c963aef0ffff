// The Perform tool, which turns the pointer on the stage into a take, and the bar under the stage.

import { button, element, icon, setAttribute, setText } from "../core/dom.js";
import { intoBox, timelineFileOf } from "../core/layers.js";
import { clamp } from "../core/numbers.js";
import { onChange, onChangeOf, state } from "../core/state.js";
import { now, onPlayhead, play } from "../time/playhead.js";
import { placeIn } from "./picture.js";
import {
  discardTake,
  isPressed,
  isRead,
  keepTake,
  lastSample,
  perform,
  performer,
  startTakes,
  toggleRecording,
} from "./take.js";

/** @type {{ x: number, y: number, down: boolean } | null} Null while the pointer is off the stage. */
let pointer = null;
/** Moving onto the stage starts playback, but never undoes a pause. */
let playsOnHover = true;

/** @param {boolean} [taps] */
function samplePointer(taps = false) {
  if (!pointer) return;
  const { x, y, down } = pointer;
  perform({ pointer: { x, y, ...(down !== isPressed() && { down }) }, ...(taps && { tap: { x, y } }) });
}

function leave() {
  if (lastSample()) perform({ pointer: { away: true, ...(isPressed() && { down: false }) } });
}

/** @param {HTMLElement} frame */
function listen(frame) {
  /**
   * @param {PointerEvent} event
   * @param {boolean} down
   */
  function follow(event, down) {
    const layer = performer();
    const { x, y } = layer ? intoBox(layer, placeIn(frame, event)) : placeIn(frame, event);
    pointer = { x: clamp(x, -1, 2), y: clamp(y, -1, 2), down };
  }
  /**
   * @param {"pointermove" | "pointerdown" | "pointerup" | "pointercancel" | "pointerleave"} type
   * @param {(event: PointerEvent) => void} listener
   */
  const on = (type, listener) => frame.addEventListener(type, (event) => state.tool === "perform" && listener(event));

  on("pointermove", (event) => {
    follow(event, pointer?.down ?? false);
    if (!isRead("pointer")) return;
    if (playsOnHover || state.recording === "armed") play();
    // After the first sample, one is taken for each frame.
    if (state.playing && !lastSample()) samplePointer();
  });
  on("pointerdown", (event) => {
    if (event.button !== 0 || !(isRead("pointer") || isRead("tap"))) return;
    frame.setPointerCapture(event.pointerId);
    follow(event, true);
    play();
    samplePointer(true);
  });
  /** @param {PointerEvent} event */
  const release = (event) => {
    if (!pointer?.down) return;
    follow(event, false);
    if (isPressed()) samplePointer();
  };
  on("pointerup", release);
  on("pointercancel", release);
  // While paused, the take's pointer stays where it was, so that reaching for a control does not change the picture.
  on("pointerleave", () => {
    if (state.playing) leave();
    pointer = null;
  });

  onPlayhead("move", () => {
    if (!state.playing) return;
    if (state.tool === "perform" && pointer) samplePointer();
    else leave();
  });
  onChangeOf(
    () => state.tool,
    () => {
      pointer = null;
      playsOnHover = !state.rehearsing;
    },
  );
  onChangeOf(
    () => state.playing,
    () => (playsOnHover &&= state.playing || state.tool !== "perform"),
  );
}

/** @param {{ direction?: string }} message */
function send(message) {
  play();
  perform({ message });
}

/** @param {HTMLElement} frame */
export function performBar(frame) {
  startTakes();
  listen(frame);
  const recordLabel = element("span");
  const record = button([icon("record"), recordLabel], toggleRecording, { class: "record", title: "Record (R)" });
  const hint = element("span", { class: "hint", role: "status" });
  const rehearsal = element(
    "div",
    { class: "row" },
    button("Keep", () => keepTake(), { title: "Add this input to the timeline" }),
    button("Clear", discardTake, { class: "bare", title: "Remove this input from the stage (Esc)" }),
  );
  const messages = element(
    "div",
    { class: "row" },
    button(icon("back"), () => send({ direction: "left" }), {
      class: "square",
      "aria-label": "Send one to the left",
      title: "Send one to the left",
    }),
    button(["Send a message", icon("forward")], () => send({})),
  );
  const spacer = element("span", { class: "spacer" });
  const bar = element("div", { class: "stage-bar perform" }, record, hint, rehearsal, spacer, messages);
  onChange(() => {
    const isPerforming = state.tool === "perform";
    // This does not depend on the selection, or the stage would change size under a drag that selects a layer.
    const hasMessages = state.preset?.layers[0]?.reads.includes("message");
    setAttribute(bar, "hidden", !isPerforming && !state.rehearsing && !hasMessages);
    setAttribute(record, "hidden", !isPerforming);
    setAttribute(rehearsal, "hidden", !state.rehearsing);
    setAttribute(messages, "hidden", !isRead("message"));
    setAttribute(record, "aria-pressed", state.recording !== "off");
    setText(recordLabel, state.recording === "on" ? "Stop" : "Record");
    setText(hint, hintText());
  });
  return bar;
}

function hintText() {
  const file = timelineFileOf(performer());
  if (state.recording === "on") return "Recording. Space stops, and Esc cancels.";
  if (state.recording === "armed") return `Ready. The take begins at ${now().toFixed(2)} s with your first move.`;
  if (state.rehearsing) return "This input is not recorded.";
  if (state.tool !== "perform") return "";
  if (file) return `Move and press. A recording copies ${file} into the preset, and leaves that file as it is.`;
  if (isRead("pointer")) return "Move and press on the picture.";
  return isRead("tap") ? "Tap the picture." : "Nothing here responds to a pointer.";
}
