// Handles files that are dropped on the page. Each goes to the control that it lands on, or to the place that suits it.

/** @import { Control, Table } from "../core/types.js" */
/** @import { SetValue } from "./typing.js" */

import { edit } from "../core/edits.js";
import { childrenOf, kindOf, parentOf, showsAt } from "../core/layers.js";
import { selectedLayer, state } from "../core/state.js";
import { complain, say } from "../core/toast.js";
import { now } from "../time/playhead.js";
import { soundAddition } from "./sounds.js";
import { addLayer, selectLayer } from "./structure.js";
import { upload } from "./upload.js";

/**
 * For each kind of file: its names, the controls that it goes to from anywhere (by their `takes`, best first), and
 * those that accept it only when it is dropped right on them.
 * @type {Record<string, { names?: RegExp, goesTo: string[], alsoFits: string[] }>}
 */
const KINDS = {
  drawing: { names: /\.(svg|png)$/i, goesTo: ["logo", "picture"], alsoFits: [] },
  picture: { names: /\.(jpe?g|webp|gif|avif|hei[cf]|tiff?|bmp|apng)$/i, goesTo: ["picture", "logo"], alsoFits: [] },
  footage: { names: /\.(mp4|m4v|mov|webm|mkv|avi)$/i, goesTo: [], alsoFits: ["picture", "sound", "sounds"] },
  font: { names: /\.(ttf|otf|ttc|woff2?)$/i, goesTo: ["font"], alsoFits: [] },
  sound: { names: /\.(wav|mp3|flac|m4a|ogg|opus|aac|aiff?)$/i, goesTo: [], alsoFits: ["sound", "sounds", "picture"] },
  shader: { names: /\.(frag|glsl|fs|txt)$/i, goesTo: ["shader"], alsoFits: ["transition", "picture"] },
  transition: { goesTo: [], alsoFits: ["transition", "shader"] },
  captions: { names: /\.(srt|vtt)$/i, goesTo: ["captions"], alsoFits: [] },
  data: { names: /\.(json|csv|icc|icm)$/i, goesTo: ["data"], alsoFits: ["shader", "captions"] },
};
const SNIFFED_BYTES = 1 << 20;

/** @type {WeakMap<Element, { label: string, set: SetValue }>} */
const targets = new WeakMap();

/**
 * @param {HTMLElement} target
 * @param {Pick<Control, "label" | "takes">} control
 * @param {SetValue} set  Receives the file's name in the folder.
 */
export function acceptDrops(target, { label, takes }, set) {
  target.dataset.takes = takes;
  targets.set(target, { label, set });
}

/**
 * GLSL and JSON files are told apart by their content.
 * @param {File} file
 */
async function kindOfFile(file) {
  const kind = Object.keys(KINDS).find((name) => KINDS[name].names?.test(file.name));
  if (kind !== "shader" && kind !== "data") return kind;
  const text = await file.slice(0, SNIFFED_BYTES).text();
  if (kind === "data") return /"renderpass"/.test(text) ? "shader" : /"segments"/.test(text) ? "captions" : kind;
  if (/\bvec4\s+transition\s*\(|"startImage"/.test(text)) return "transition";
  return /\.txt$/i.test(file.name) && !/\bvoid\s+main/.test(text) ? undefined : kind;
}

/**
 * @param {File} file
 * @param {Element | null} landedOn
 */
async function receive(file, landedOn) {
  const kind = await kindOfFile(file);
  const { goesTo, alsoFits } = KINDS[kind ?? ""] ?? { goesTo: [], alsoFits: [] };
  const page = document.querySelector("main > :not([hidden])");
  const aimedAt = landedOn?.closest("[data-takes]");
  const fits = !kind || [...goesTo, ...alsoFits].includes(aimedAt?.getAttribute("data-takes") ?? "");
  // A new layer is a better guess than a control that is hidden or collapsed.
  const candidates = goesTo.flatMap((takes) => [...(page?.querySelectorAll(`[data-takes="${takes}"]`) ?? [])]);
  const guessed = candidates.find((one) => one.checkVisibility());
  const lastResort = kind === "font" || kind === "data" ? candidates[0] : undefined;
  const found = (fits && aimedAt) || guessed || lastResort;
  const target = found && targets.get(found);

  if (found && target) {
    const name = await upload(file);
    target.set(name);
    found.closest("details")?.setAttribute("open", "");
    found.scrollIntoView({ block: "nearest" });
    return say(`${target.label}: ${name}`);
  }
  if (page?.id !== "editor") throw new Error(`Open a preset first, and then drop ${file.name} on it`);
  if (kind === "sound") {
    const name = await upload(file);
    await edit([soundAddition([], name)]);
    return say(`Sound: ${name}`);
  }
  if (kind === "transition") return useAsTransition(file);
  const opener = state.declarations?.fileLayers[kind === "drawing" || kind === "footage" ? "picture" : (kind ?? "")];
  if (!opener) throw new Error(`Nothing here takes a file such as ${file.name}`);
  const layer = { effect: opener[0], params: { [opener[1]]: await upload(file) } };
  const isOnlyCaptions = state.table.effect === state.declarations?.fileLayers.captions[0];
  if (kind === "footage" && isOnlyCaptions) return putBeneathCaptions(layer);
  addLayer(layer, kind === "footage");
}

/**
 * A layer of footage would cover a preset's captions. So the footage becomes the base, and the captions a layer.
 * @param {{ effect: string, params: Table }} footage
 */
function putBeneathCaptions(footage) {
  const { effect, params, keyframe } = state.table;
  return edit([
    { path: ["layer", 0], value: { effect, params, keyframe }, insert: true },
    { path: ["keyframe"], value: null },
    { path: ["effect"], value: footage.effect },
    { path: ["params"], value: { ...footage.params, fit: "cover" } },
  ]);
}

/**
 * It leads into the selected shot, or else the one at the playhead. The first shot has no transition, so the second gets it.
 * @param {File} file
 */
async function useAsTransition(file) {
  let selected = selectedLayer();
  while (selected && kindOf(selected) !== "shot") selected = parentOf(selected);
  const film = selected ? parentOf(selected) : state.preset?.layers[0];
  const shots = film ? childrenOf(film, "shot") : [];
  const index = selected ? shots.indexOf(selected) : shots.findLastIndex((one) => showsAt(one, now()));
  const shot = shots[Math.max(index, 1)];
  if (!shot) throw new Error(`${file.name} is a transition, which needs two shots. Add a shot, and drop it again`);
  const name = await upload(file);
  await edit([{ path: [...shot.path, "transition"], value: name }]);
  selectLayer(shot);
  say(`Transition into shot ${shots.indexOf(shot) + 1}: ${name}`);
}

export function startDrop() {
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", (event) => event.relatedTarget || document.body.classList.remove("dropping"));
  addEventListener("drop", async (event) => {
    document.body.classList.remove("dropping");
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length) event.preventDefault();
    for (const file of files)
      await receive(file, event.target instanceof Element ? event.target : null).catch(complain);
  });
}
