// Handles files that are dropped on the page. Each is uploaded, and a control is set to its name.

/** @import { Control } from "../core/types.js" */
/** @import { SetValue } from "./fields.js" */

import { complain, say } from "../core/toast.js";
import { addLayer } from "./structure.js";
import { upload } from "./upload.js";

/** @type {Record<string, RegExp>} */
const KINDS = {
  picture: /\.(svg|png|jpe?g|webp|gif|avif|hei[cf]|tiff?|bmp|apng|mp4|mov|webm|mkv)$/i,
  font: /\.(ttf|otf|ttc|woff2?)$/i,
  sound: /\.(wav|mp3|flac|m4a|ogg|opus|aac)$/i,
  shader: /\.(frag|glsl|fs)$/i,
  data: /\.(json|csv|icc|icm)$/i,
};

/** @type {WeakMap<Element, { control: Control, set: SetValue }>} */
const takers = new WeakMap();

/**
 * @param {HTMLElement} row
 * @param {Control} control
 * @param {SetValue} set
 */
export function takesDrops(row, control, set) {
  row.dataset.takes = control.takes;
  takers.set(row, { control, set });
}

/**
 * It goes to the control that it lands on, or else to the first that takes its kind.
 * @param {File} file
 * @param {Element | null} landedOn
 */
async function receive(file, landedOn) {
  const kind = Object.keys(KINDS).find((name) => KINDS[name].test(file.name));
  // A drawing is likely a logo, and a photograph or footage is not.
  const pictures = /\.(svg|png)$/i.test(file.name) ? ["logo", "picture"] : ["picture", "logo"];
  const selectors = (kind === "picture" ? pictures : [kind]).map((one) => `[data-takes="${one}"]`);
  const candidates = [...selectors.map((one) => `${one}:not([hidden])`), ...selectors].map((one) =>
    document.querySelector(one),
  );
  const row = landedOn?.closest("[data-takes]") ?? candidates.find(Boolean);
  const taker = row && takers.get(row);
  if (!taker && kind === "picture") return addLayer({ effect: "picture", params: { image: await upload(file) } });
  if (!row || !taker) throw new Error(`Nothing here takes a file such as ${file.name}`);
  const name = await upload(file);
  taker.set(name);
  row.closest("details")?.setAttribute("open", "");
  row.scrollIntoView({ block: "nearest" });
  say(`${taker.control.name}: ${name}`);
}

export function startDrop() {
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", (event) => event.relatedTarget || document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    document.body.classList.remove("dropping");
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length) event.preventDefault();
    for (const file of files) receive(file, event.target instanceof Element ? event.target : null).catch(complain);
  });
}
