// The top of the panel: the Inspect tool's measurements and kept checks, the switches for the parts of an effect,
// and the values that are set aside.

/** @import { Table } from "../core/types.js" */

import { ask, onMessage, tell } from "../core/connection.js";
import { button, element, fill, iconButton, setAttribute } from "../core/dom.js";
import { edit, editOrComplain } from "../core/edits.js";
import { clamp, secondsOf } from "../core/numbers.js";
import { hasPreviewOnlyChanges, onChange, onChangeOf, selectedLayer, state, update } from "../core/state.js";
import { entriesAt, same } from "../core/tables.js";
import { complain, say } from "../core/toast.js";
import { sceneTimeInClip } from "../time/axis.js";
import { plot } from "./plot.js";

/**
 * @typedef {object} Measured
 * @property {[number, number]} probe
 * @property {number[]} times
 * @property {number[]} levels
 * @property {Record<string, number | null>} figures
 * @property {boolean} keep  Whether this answers a request to keep a check, and has `expect` instead of a curve.
 * @property {Table} [expect]
 * @property {string} [error]
 */

const FIGURES = { peak_at: "Peak at", half_life_seconds: "Half-life", fade_seconds: "Fade" };
const PAUSE_MILLISECONDS = 250;

export function inspector() {
  return element("div", {}, setAside(), measurements(), parts());
}

function measurements() {
  const result = element("div", { class: "measured" });
  const section = element(
    "section",
    { class: "inspector", "aria-label": "Inspect" },
    element(
      "header",
      { class: "row" },
      element("h2", {}, "Inspect"),
      element("span", { class: "spacer" }),
      ...probeFields(),
    ),
    result,
    keptChecks(),
  );
  const isOn = () => state.tool === "inspect";
  onChange(() => setAttribute(section, "hidden", !isOn()));
  onChangeOf(
    () => state.preset?.id,
    () => update({ probe: null }),
  );

  let timer = 0;
  onChangeOf(
    () => isOn() && [state.probe, state.preset?.version, state.partsOff, state.rehearsing, state.connected],
    () => {
      clearTimeout(timer);
      tell("measure", { probe: null });
      const probe = isOn() ? state.probe : null;
      result.inert = Boolean(probe);
      if (probe) timer = setTimeout(() => tell("measure", { probe }), PAUSE_MILLISECONDS);
      if (probe && result.querySelector("svg")) return; // the last plot stays, dimmed
      fill(
        result,
        element(
          "p",
          { class: "hint" },
          probe ? "Measuring…" : "Click a point in the picture to see its brightness over time.",
        ),
      );
    },
  );
  onMessage("measured", (/** @type {Measured} */ measured) => {
    if (!same(measured.probe, state.probe)) return;
    result.inert = false;
    if (measured.keep) keepCheck(measured);
    else fill(result, ...report(measured));
    result.querySelector(".checking")?.remove();
  });
  return section;
}

function probeFields() {
  return ["x", "y"].map((axis, index) => {
    const input = element("input", { inputmode: "decimal", placeholder: axis, "aria-label": `Probe ${axis}` });
    input.onchange = () => {
      /** @type {[number, number]} */
      const probe = [...(state.probe ?? [0.5, 0.5])];
      probe[index] = clamp(parseFloat(input.value.replace(",", ".")) || 0, 0, 1);
      update({ probe });
    };
    onChangeOf(
      () => state.probe,
      () => (input.value = String(state.probe?.[index] ?? "")),
    );
    return input;
  });
}

/** @param {Measured} measured */
function report(measured) {
  if (measured.error) return [element("p", { class: "error" }, measured.error)];
  if (measured.figures.peak_at === null) return [element("p", { class: "hint" }, "Nothing changes at this point.")];
  const figures = Object.entries(FIGURES).map(([name, title]) => {
    const seconds = measured.figures[name];
    return element(
      "div",
      {},
      element("dt", {}, title),
      element("dd", {}, seconds === null ? "never" : `${rulerSeconds(name, seconds)} s`),
    );
  });
  const keep = button(
    "Keep as a check",
    () => {
      keep.after(element("p", { class: "hint checking", role: "status" }, "Measuring at each frame rate…"));
      keep.parentElement?.toggleAttribute("inert", true);
      tell("measure", { probe: measured.probe, keep: true });
    },
    {
      disabled: hasPreviewOnlyChanges(),
      title: hasPreviewOnlyChanges()
        ? "First switch all parts on, and keep or clear the unrecorded input"
        : "Adds an [[expect]] entry, which `lightrender timing` checks",
    },
  );
  return [plot(measured), element("dl", {}, ...figures), keep];
}

/**
 * Figures are measured in seconds of the exported clip, and shown in the ruler's, which follow `start` and `speed`.
 * @param {string} name
 * @param {number} seconds
 */
function rulerSeconds(name, seconds) {
  return (sceneTimeInClip(seconds) - (name === "peak_at" ? 0 : sceneTimeInClip(0))).toFixed(2);
}

/** @param {Table} check */
function probeOf(check) {
  return check?.probe ?? [0.5, 0.5];
}

/**
 * Replaces any earlier check at the same probe.
 * @param {Measured} measured
 */
function keepCheck({ probe, expect, error }) {
  if (error) return complain(error);
  const earlier = entriesAt(state.table, ["expect"]);
  const index = earlier.findIndex((one) => same(probeOf(one), probe));
  const change = { path: ["expect", index < 0 ? earlier.length : index], value: expect, insert: index < 0 };
  edit([change]).then(() => say("The check is kept"), complain);
}

function keptChecks() {
  const list = element("ul", { class: "listed", "aria-label": "Kept checks" });
  onChangeOf(
    () => [state.table.expect, state.preset?.clip],
    () => {
      const items = entriesAt(state.table, ["expect"]).map((check, index) => {
        const where = [probeOf(check)].flat().join(", ");
        const bounds = Object.entries(FIGURES).flatMap(([name, title]) => {
          const ends = entriesAt(check, [name]).map((seconds) => rulerSeconds(name, secondsOf(seconds)));
          return ends.length ? [`${title} ${ends.join("–")} s`] : [];
        });
        return element(
          "li",
          {},
          button(where, () => update({ probe: probeOf(check) }), { class: "bare", title: "Measure here again" }),
          element("span", { class: "hint" }, bounds.join(" · ")),
          iconButton("trash", `Remove the check at ${where}`, () =>
            editOrComplain([{ path: ["expect", index], value: null }]),
          ),
        );
      });
      list.hidden = items.length === 0;
      fill(list, ...items);
    },
  );
  return list;
}

/** Values of uniforms that their shader does not declare at present. */
function setAside() {
  const section = element("section", { class: "inspector", "aria-label": "Set aside" });
  onChangeOf(
    () => state.preset?.setAside,
    () => {
      const values = (state.preset?.setAside ?? []).map(({ name, value }) => `${name} = ${JSON.stringify(value)}`);
      const remove = button("Remove", () => ask("remove_set_aside").catch(complain), { class: "bare" });
      section.hidden = values.length === 0;
      fill(
        section,
        element(
          "header",
          { class: "row" },
          element("h2", {}, "Set aside"),
          element("span", { class: "spacer" }),
          remove,
        ),
        element("p", {}, values.join(", ")),
        element("p", { class: "hint" }, "The shader does not declare these uniforms. Saving leaves them out."),
      );
    },
  );
  return section;
}

/** Switches that hide parts of the selected effect, in the preview only. */
function parts() {
  const chips = element("div", { class: "chips", role: "group", "aria-label": "Parts of the picture" });
  const section = element(
    "section",
    { class: "inspector", "aria-label": "Parts" },
    element("p", { class: "hint" }, "Switch parts off, in the preview only"),
    chips,
  );
  onChangeOf(
    () => [state.partsOff, state.connected],
    () => tell("switch_off", { parts: state.partsOff }),
  );
  onChangeOf(
    () => [selectedLayer()?.path, selectedLayer()?.effect, state.partsOff],
    () => {
      const layer = selectedLayer();
      const controls = state.declarations?.effects[layer?.effect ?? ""]?.controls ?? [];
      const made = controls
        .filter((control) => control.part)
        .map(({ name }) => {
          const path = [...(layer?.path ?? []), "params", name];
          const others = state.partsOff.filter((one) => !same(one, path));
          const isOn = others.length === state.partsOff.length;
          const toggle = () => update({ partsOff: isOn ? [...others, path] : others });
          // The focus stays off a switch after a click, so that Space plays.
          const chip = button(name, toggle, { class: "chip", "aria-pressed": isOn, "data-key": name });
          chip.onmousedown = (event) => event.preventDefault();
          return chip;
        });
      section.hidden = made.length === 0;
      fill(chips, ...made);
    },
  );
  return section;
}
