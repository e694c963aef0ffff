/** @import { Child } from "./dom.js" */

import { button, element, newId } from "./dom.js";
import { messageOf } from "./toast.js";

/**
 * Opens a modal dialog. Enter runs the last action. If an action fails, the dialog stays open and shows the error.
 * @param {string} title
 * @param {Child[]} content
 * @param {Record<string, () => unknown>} actions  Keyed by button label.
 * @returns {Promise<boolean>} Whether an action was taken.
 */
export function openDialog(title, content, actions) {
  const titleId = newId();
  const problem = element("p", { class: "error", role: "alert" });
  const dialog = element("dialog", { "aria-labelledby": titleId });

  /** @param {() => unknown} action */
  async function take(action) {
    try {
      await action();
      dialog.close("taken");
    } catch (error) {
      problem.textContent = messageOf(error);
    }
  }

  const others = Object.entries(actions);
  const [mainLabel, mainAction] = others.splice(-1)[0];
  const buttons = element(
    "div",
    { class: "buttons" },
    button("Cancel", () => dialog.close(), { class: "bare" }),
    ...others.map(([label, action]) => button(label, () => take(action))),
    element("button", { class: "primary" }, mainLabel),
  );
  const form = element("form", {}, element("h2", { id: titleId }, title), ...content, problem, buttons);
  form.onsubmit = (event) => {
    event.preventDefault();
    take(mainAction);
  };
  dialog.append(form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "taken");
    };
  });
}

/**
 * @param {string} label
 * @param {HTMLElement} input
 */
export function labelled(label, input) {
  input.id ||= newId();
  return element("div", { class: "labelled" }, element("label", { for: input.id }, label), input);
}
