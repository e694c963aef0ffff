// Inspecting on the stage: a click places the probe, and hovering shows the effect's description of a point.

import { ask } from "../core/connection.js";
import { element, setAttribute, setText } from "../core/dom.js";
import { intoBox } from "../core/layers.js";
import { clamp, percent, rounded } from "../core/numbers.js";
import { onChange, onChangeOf, selectedLayer, state, update } from "../core/state.js";
import { now } from "../time/playhead.js";
import { placeIn } from "./picture.js";

/** @param {HTMLElement} frame */
export function startInspecting(frame) {
  const probe = element("div", { class: "probe", hidden: true });
  const reading = element("div", { class: "reading", role: "status" });
  frame.append(probe, reading);
  /** @type {{ x: number, y: number } | null} */
  let hovered = null;
  let isAsking = false;

  async function read() {
    const place = hovered;
    const layer = selectedLayer();
    if (!place || !layer) return setText(reading, "");
    if (isAsking) return;
    isAsking = true;
    const text = await ask("read", { layer: layer.path, time: now(), ...intoBox(layer, place) }).catch(() => null);
    isAsking = false;
    setText(reading, text ?? "");
    Object.assign(reading.style, { left: percent(place.x), top: percent(place.y) });
    if (hovered !== place) read();
  }

  frame.addEventListener("click", (event) => {
    if (state.tool !== "inspect") return;
    const { x, y } = placeIn(frame, event);
    update({ probe: [rounded(clamp(x, 0, 1), 2), rounded(clamp(y, 0, 1), 2)] });
  });
  frame.addEventListener("pointermove", (event) => {
    hovered = state.tool === "perform" && state.playing ? null : placeIn(frame, event);
    read();
  });
  frame.addEventListener("pointerleave", () => {
    hovered = null;
    read();
  });
  onChangeOf(() => [state.picture?.time, state.picture?.version, state.rehearsing], read);
  onChange(() => {
    setAttribute(probe, "hidden", state.tool !== "inspect" || !state.probe);
    if (state.probe) Object.assign(probe.style, { left: percent(state.probe[0]), top: percent(state.probe[1]) });
  });
}
