// The cards over the picture: an error with its lines, edits that conflict with the file, and the renderer's notices.

/** @import { Preset, Problem } from "../core/types.js" */

import { ask } from "../core/connection.js";
import { button, element, fill, iconButton } from "../core/dom.js";
import { onChangeOf, state, update } from "../core/state.js";
import { complain } from "../core/toast.js";
import { withLabels } from "../panel/help.js";

/** @type {Set<string>} */
const dismissed = new Set();

export function notices() {
  const all = element("div", { class: "notices" });
  const shown = () => ({
    problem: state.preset?.problem ?? state.failure?.problem,
    conflicts: state.preset?.conflicts ?? [],
    notes: (state.picture?.notices ?? []).filter((text) => !dismissed.has(text)),
  });
  onChangeOf(shown, () => {
    const { problem, conflicts, notes } = shown();
    fill(all, ...notes.map(noteCard), conflicts.length > 0 && conflictCard(conflicts), problem && problemCard(problem));
  });
  return all;
}

/** @param {Problem} problem */
function problemCard({ message, file, line, first = 1, lines }) {
  const excerpt = lines?.map((text, index) =>
    element("span", { "data-line": first + index, "data-wrong": first + index === line }, `${text}\n`),
  );
  return element(
    "div",
    { class: "notice problem", role: "alert" },
    file && element("strong", {}, `${file}, line ${line}`),
    element("p", {}, withLabels(message)),
    excerpt && element("pre", {}, ...excerpt),
  );
}

/** @param {Preset["conflicts"]} conflicts */
function conflictCard(conflicts) {
  /** @param {unknown} value */
  const shown = (value) => (value === null ? "nothing" : JSON.stringify(value).slice(0, 60));
  /** @param {boolean} mine */
  const keep = (mine) => ask("settle", { keep_mine: mine }).catch(complain);
  return element(
    "div",
    { class: "notice", role: "alert" },
    element("strong", {}, "Changed both here and in the file"),
    ...conflicts.map(({ path, mine, theirs }) =>
      element("p", {}, `${path}: yours is ${shown(mine)}, the file's is ${shown(theirs)}`),
    ),
    element(
      "div",
      { class: "buttons" },
      button("Keep the file's", () => keep(false)),
      button("Keep mine", () => keep(true)),
    ),
  );
}

/** @param {string} text */
function noteCard(text) {
  const dismiss = () => {
    dismissed.add(text);
    update();
  };
  return element(
    "div",
    { class: "notice note" },
    element("p", {}, withLabels(text)),
    iconButton("close", "Dismiss the note", dismiss),
  );
}
