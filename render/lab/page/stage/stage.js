// The stage: the picture, the tool buttons and the aspect ratio buttons.

import { button, element, icon, setAttribute, setText } from "../core/dom.js";
import { editOrComplain } from "../core/edits.js";
import { hasPreviewOnlyChanges, onChange, state, update } from "../core/state.js";
import { now, onPlayhead } from "../time/playhead.js";
import { startArranging } from "./arrange.js";
import { startHandles } from "./handles.js";
import { startInspecting } from "./inspect.js";
import { notices } from "./notices.js";
import { performBar } from "./perform.js";
import { picture } from "./picture.js";

/** @type {[typeof state.tool, string, string][]} */
const TOOLS = [
  ["select", "Select", "V"],
  ["perform", "Perform", "P"],
  ["inspect", "Inspect", "I"],
];
const SHAPES = [
  [16, 9],
  [1, 1],
  [9, 16],
];

/** @param {HTMLElement} stage */
export function startStage(stage) {
  const frame = element("div", { class: "frame" }, picture());
  const status = element("span", { class: "status" });
  startArranging(frame);
  startHandles(frame);
  startInspecting(frame);
  stage.append(
    element("div", { class: "stage-bar" }, tools(), element("span", { class: "spacer" }), status, shapes()),
    element("div", { class: "floor" }, element("div", { class: "room" }, frame), notices()),
    performBar(frame),
  );

  function showStatus() {
    const shown = state.picture;
    const [width, height] = state.preset?.clip?.size ?? [16, 9];
    frame.style.setProperty("--aspect", String(width / height));
    setAttribute(frame, "data-tool", state.tool);
    setAttribute(frame, "data-recording", state.recording);
    setAttribute(frame, "data-transparent", Boolean(shown && state.preset?.clip?.transparent));
    const isOfAnotherTime = !state.playing && shown?.time !== now();
    const isOutdated = (shown?.version !== state.preset?.version || isOfAnotherTime) && !state.failure;
    const isStale = Boolean(state.failure || state.preset?.problem);
    const isExact = Boolean(shown?.exact) && !isStale && !hasPreviewOnlyChanges();
    const kind = isExact ? "Exact" : shown?.exact ? "Preview only" : "Draft";
    setText(status, !shown ? "" : isStale ? "Out of date" : `${kind} · ${shown.size.join(" × ")}`);
    setAttribute(status, "data-exact", isExact && !isOutdated);
    setAttribute(frame, "data-stale", isStale);
    setAttribute(frame, "aria-busy", isOutdated && !state.preset?.problem);
  }
  onChange(showStatus);
  onPlayhead("move", () => state.playing || showStatus());
}

function tools() {
  const buttons = TOOLS.map(([tool, name, key]) => {
    const made = button([icon(tool), name], () => update({ tool }), { title: `${name} (${key})` });
    onChange(() => setAttribute(made, "aria-pressed", state.tool === tool));
    return made;
  });
  return element("div", { class: "segments", role: "group", "aria-label": "Tools" }, ...buttons);
}

function shapes() {
  const buttons = SHAPES.map(([across, down]) => {
    const made = button(`${across}:${down}`, () => reshape(across, down));
    onChange(() => {
      const [width, height] = state.preset?.clip?.size ?? [0, 1];
      setAttribute(made, "aria-pressed", Math.abs(width / height - across / down) < 0.01);
    });
    return made;
  });
  return element("div", { class: "segments", role: "group", "aria-label": "Shape" }, ...buttons);
}

/**
 * Keeps the short side, so 1920 × 1080 becomes 1080 × 1920. Video needs even sides.
 * @param {number} across
 * @param {number} down
 */
function reshape(across, down) {
  const size = state.preset?.clip?.size;
  if (!size) return;
  const unit = Math.min(...size) / Math.min(across, down);
  const sides = [across, down].map((count) => 2 * Math.max(1, Math.round((count * unit) / 2)));
  if (String(sides) !== String(size)) editOrComplain([{ path: ["size"], value: sides.join("x") }]);
}
