// The export dialog, the export's progress in the bar, and the HTML that shows a live scene.

import { ask, tell } from "../core/connection.js";
import { labelled, openDialog } from "../core/dialog.js";
import { button, element, fill, iconButton } from "../core/dom.js";
import { finishTyping } from "../core/edits.js";
import { onChange, onChangeOf, state } from "../core/state.js";
import { complain, say } from "../core/toast.js";
import { withLabels } from "../panel/help.js";
import { now } from "../time/playhead.js";
import { stem } from "./saving.js";

const FRAMES = { suffix: "-%04d.png", name: "PNG frames", animated: true, alpha: true };

const LIVE_SUFFIX = ".js";
/** @type {Record<string, string>} */
const SUFFIX_SPELLINGS = { ".jpeg": ".jpg", ".tif": ".tiff" };
/** @type {Record<string, string>} The titles that are not just a format's name in capitals. */
const FORMAT_TITLES = {
  webm: "WebM",
  webp: "WebP",
  prores: "ProRes",
  js: "Script (.js) and HTML snippet",
  [FRAMES.name]: FRAMES.name,
};

let lastSuffix = "";

export function askToExport() {
  finishTyping();
  const clip = state.preset?.clip;
  if (!clip || !state.declarations) return;
  const time = now();
  const allFormats = [...state.declarations.formats, FRAMES];
  const formats = allFormats.filter((format) => format.alpha || !clip.transparent);
  /**
   * @param {string} label
   * @param {(format: typeof FRAMES) => boolean} belongs
   */
  function group(label, belongs) {
    const options = formats.filter(belongs).map(({ suffix, name }) => {
      const title = FORMAT_TITLES[name] ?? name.toUpperCase();
      return element("option", { value: suffix, selected: suffix === lastSuffix }, title);
    });
    return element("optgroup", { label }, ...options);
  }
  const format = element(
    "select",
    {},
    group("The clip", ({ animated }) => animated),
    group(`A still at ${time.toFixed(2)} s`, ({ animated, suffix }) => !animated && suffix !== LIVE_SUFFIX),
    group("Live on a web page", ({ suffix }) => suffix === LIVE_SUFFIX),
  );
  const name = element("input", { value: stem(), required: true, autofocus: true });

  /** Splits the typed name, which may end in the extension of a format. */
  function typedName() {
    const text = name.value.trim();
    const extension = text.match(/\.\w+$/)?.[0].toLowerCase() ?? "";
    const suffix = SUFFIX_SPELLINGS[extension] ?? extension;
    const isFormat = allFormats.some((one) => one.suffix === suffix);
    return isFormat ? { base: text.slice(0, -extension.length).trim(), suffix } : { base: text, suffix: "" };
  }
  // The name's extension and the format follow each other.
  name.oninput = () => {
    const { suffix } = typedName();
    if (formats.some((one) => one.suffix === suffix) && !format.value.endsWith(suffix)) format.value = suffix;
  };
  format.onchange = () => (name.value = typedName().base);

  const seconds = (clip.end - clip.start) / clip.speed;
  const facts = `${clip.size.join(" × ")}, ${+seconds.toFixed(2)} s at ${+clip.fps.toFixed(2)} fps, as set under Clip.`;
  const hint = element("p", { class: "hint" }, `${facts} It goes into ${state.folder}, and never replaces a file.`);
  openDialog("Export", [labelled("Format", format), labelled("Name", name), hint], {
    Export: () => {
      const { base, suffix } = typedName();
      if (!base) throw new Error("Give the file a name.");
      if (!format.value.endsWith(suffix))
        throw new Error(`A ${suffix} file cannot be transparent. Choose another format.`);
      lastSuffix = format.value;
      return ask("export", { name: base + format.value, time });
    },
  });
  name.select();
}

/**
 * @param {string} script
 * @param {string} poster
 */
function showSnippet(script, poster) {
  // The browser does the escaping. Elements of another document load nothing.
  const inert = document.implementation.createHTMLDocument();
  const [tag, scene, image] = ["script", "light-render", "img"].map((name) => inert.createElement(name));
  tag.setAttribute("src", encodeURIComponent(script));
  tag.toggleAttribute("defer");
  scene.setAttribute("scene", script.slice(0, -LIVE_SUFFIX.length));
  image.setAttribute("src", encodeURIComponent(poster));
  image.setAttribute("alt", "");
  scene.append(image);
  const snippet = `${tag.outerHTML.replace('defer=""', "defer")}\n${scene.outerHTML}`;
  const code = element("textarea", { readonly: true, class: "snippet", "aria-label": "HTML" }, snippet);
  const files = element(
    "p",
    {},
    "Put ",
    downloadLink(script),
    " and ",
    downloadLink(poster),
    " beside your page, and paste this into it.",
  );
  openDialog("Show it on your page", [files, code], {
    Copy: () => navigator.clipboard.writeText(snippet).then(() => say("Copied the HTML")),
  });
}

/** @param {string} name */
function downloadLink(name) {
  return element("a", { class: "name", href: `/exported?name=${encodeURIComponent(name)}`, download: name }, name);
}

export function exportStatus() {
  const status = element("div", { class: "export row" });
  const progress = element("progress", { max: 1, "aria-label": "Export" });
  let wasRunning = false;
  onChange(() => (progress.value = state.export?.done ?? 0));
  onChangeOf(
    () => [state.export?.name, state.export?.state],
    () => {
      const job = state.export;
      status.hidden = !job;
      if (!job) return;
      const dismiss = iconButton("close", job.state === "running" ? "Cancel the export" : "Dismiss", () =>
        tell("cancel_export"),
      );
      const name = element("span", { class: "name" }, job.name);
      if (job.state === "running") {
        fill(status, name, progress, dismiss);
      } else if (job.state === "failed") {
        const message = withLabels(job.error ?? "");
        fill(status, element("span", { class: "error name", title: message }, message), dismiss);
        complain(message);
      } else {
        const { poster } = job;
        const snippet = poster && button("HTML", () => showSnippet(job.name, poster), { class: "bare" });
        const size = element("span", { class: "hint" }, job.size);
        fill(status, job.download ? downloadLink(job.name) : name, size, snippet, dismiss);
        say([`Exported ${job.name}`, ...(job.notices ?? []).map(withLabels)].join(". "));
        if (poster && wasRunning && !document.querySelector("dialog[open]")) showSnippet(job.name, poster);
      }
      wasRunning = job.state === "running";
    },
  );
  return status;
}
