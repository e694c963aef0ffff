// The presets' page: fields for the user's own brand, and a searchable card with a picture for each preset.

/** @import { Control } from "../core/types.js" */

import { ask } from "../core/connection.js";
import { button, element, fill, newId, setAttribute, setText } from "../core/dom.js";
import { finishTyping } from "../core/edits.js";
import { onChangeOf, state, update } from "../core/state.js";
import { complain } from "../core/toast.js";
import { acceptDrops } from "../panel/drop.js";
import { fieldFor } from "../panel/fields.js";
import { pause } from "../time/playhead.js";
import { askAboutUnsavedWork } from "./saving.js";

/** @typedef {{ name: string, group: string, about: string, takesBrand: boolean }} Listed */

/** @type {(Pick<Control, "name" | "label" | "kind" | "takes"> & { placeholder: string })[]} */
const BRAND_FIELDS = [
  { name: "logo", label: "Your logo", kind: "file", takes: "logo", placeholder: "Drop an SVG or image" },
  { name: "word", label: "Your headline", kind: "lines", placeholder: "A word or a few" },
  { name: "font", label: "Your font", kind: "font", takes: "font", placeholder: "Search fonts" },
  { name: "color", label: "Brand colour", kind: "color", placeholder: "#0b5fff" },
];
const REDRAW_DELAY_MILLISECONDS = 400;

/** @type {Record<string, string>} The values of the brand's fields that are filled in. */
const brand = {};
/** @type {{ listed: Listed, item: HTMLElement, image: HTMLImageElement, note: HTMLElement, isDrawn: boolean }[]} */
let cards = [];
/** @type {Set<Element>} */
const imagesInView = new Set();
let isLoading = false;

const observer = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) imagesInView[isIntersecting ? "add" : "delete"](target);
  loadPictures();
});

/**
 * @param {HTMLElement} gallery
 * @param {HTMLElement} editor
 */
export function startGallery(gallery, editor) {
  const search = element("input", { type: "search", placeholder: "Search presets", "aria-label": "Search presets" });
  const groups = element("div");
  const filters = element("div", { class: "chips", role: "group", "aria-label": "Groups" });
  let chosenGroup = "";
  let redrawTimer = 0;

  function arrange() {
    const words = search.value.toLowerCase().replaceAll("-", " ").split(/\s+/);
    const found = cards.filter(({ listed: { name, group, about } }) => {
      const text = `${name} ${group} ${about}`.toLowerCase().replaceAll("-", " ");
      return words.every((word) => text.includes(word)) && [group, ""].includes(chosenGroup);
    });
    // Presets that can show the brand come first.
    const hasBrand = Object.keys(brand).length > 0;
    const titleOf = (/** @type {Listed} */ listed) =>
      hasBrand && listed.takesBrand ? "With your brand" : listed.group;
    const titles = new Set(["With your brand", ...found.map(({ listed }) => listed.group)]);
    const sections = [...titles].map((title) => {
      const items = found.filter(({ listed }) => titleOf(listed) === title).map(({ item }) => item);
      return items.length > 0 && element("section", {}, element("h3", {}, title), element("ul", {}, ...items));
    });
    fill(groups, ...sections, found.length === 0 && element("p", { class: "hint empty" }, "No preset matches."));
    for (const chip of filters.children)
      setAttribute(chip, "aria-pressed", chip.textContent === (chosenGroup || "All"));
  }

  /** Lists the presets again, because their files may have changed. The server redraws only those that did. */
  async function reload() {
    /** @type {Listed[]} */
    const listed = (await ask("list").catch(complain)) ?? [];
    const earlier = new Map(cards.map((one) => [JSON.stringify(one.listed), one]));
    cards = listed.map((one) => ({ ...(earlier.get(JSON.stringify(one)) ?? card(one)), isDrawn: false }));
    const chips = ["", ...new Set(listed.map(({ group }) => group))].map((group) => {
      const choose = () => {
        chosenGroup = group;
        arrange();
      };
      return button(group || "All", choose, { class: "chip" });
    });
    // Moving the cards while one is being pressed would lose the click.
    if (String([...earlier.keys()]) !== String(listed.map((one) => JSON.stringify(one)))) {
      fill(filters, ...chips);
      arrange();
    }
    loadPictures();
  }

  let hadBrand = false;
  function onBrandChange() {
    clearTimeout(redrawTimer);
    redrawTimer = setTimeout(() => {
      if (hadBrand !== Object.keys(brand).length > 0) arrange();
      hadBrand = Object.keys(brand).length > 0;
      for (const one of cards) one.isDrawn &&= !one.listed.takesBrand;
      loadPictures();
    }, REDRAW_DELAY_MILLISECONDS);
  }

  search.oninput = arrange;
  const heading = element("header", {}, element("h2", {}, "Presets"), filters, search);
  gallery.append(brandForm(onBrandChange), heading, groups);

  const isOpen = () => state.galleryOpen || state.preset === null;
  addEventListener("focus", () => state.connected && isOpen() && reload());
  onChangeOf(
    () => [isOpen(), state.told],
    () => {
      if (!state.told) return;
      setAttribute(gallery, "hidden", !isOpen());
      setAttribute(editor, "hidden", isOpen());
      imagesInView.clear();
      if (!isOpen()) return;
      pause();
      reload();
    },
  );
}

/** @param {() => void} onBrandChange */
function brandForm(onBrandChange) {
  const fields = BRAND_FIELDS.map((declared) => {
    const id = newId();
    const error = element("p", { class: "error", id: newId(), "aria-live": "polite" });
    /** @param {string | null} value */
    function set(value) {
      const isInvalid = declared.kind === "color" && value !== null && !CSS.supports("color", value);
      if (value?.trim() && !isInvalid) brand[declared.name] = value;
      else delete brand[declared.name];
      setText(error, isInvalid ? "This is not a colour. Try a name or a hex code." : "");
      field.show(value);
      onBrandChange();
    }
    const control = /** @type {Control} */ (/** @type {unknown} */ ({ ...declared, examples: [], default: null }));
    const field = fieldFor(control, { id, "aria-describedby": error.id }, set);
    field.input.setAttribute("placeholder", declared.placeholder);
    field.show(null);
    const label = element("label", { for: id }, declared.label);
    const made = element("div", {}, label, element("div", { class: "value" }, ...field.beside), error);
    if (declared.takes) acceptDrops(made, declared, set);
    return made;
  });
  const about = element(
    "p",
    { class: "hint" },
    "Fill in any of these, and the presets below show them. Then pick one.",
  );
  const heading = element("header", {}, element("h2", {}, "Start with your brand"), about);
  return element("section", { class: "brand" }, heading, ...fields);
}

/** @param {Listed} listed */
function card(listed) {
  const image = element("img", { alt: "" });
  const note = element("span", { class: "error" });
  observer.observe(image);
  const content = [
    element("span", { class: "thumbnail" }, image, note),
    element("strong", {}, listed.name),
    element("span", { class: "hint" }, listed.about),
  ];
  const item = element(
    "li",
    {},
    button(content, () => open(listed), { class: "card", title: listed.about }),
  );
  return { listed, item, image, note };
}

/** Loads the pictures that are in view one at a time, because the server draws them in turn and scrolling changes them. */
async function loadPictures() {
  if (isLoading) return;
  const next = cards.find(({ image, isDrawn }) => !isDrawn && imagesInView.has(image));
  if (!next) return;
  const { listed, image, note } = next;
  isLoading = next.isDrawn = true;
  try {
    const response = await fetch(`/thumbnail?${new URLSearchParams({ name: listed.name, ...brandFor(listed) })}`);
    const body = await response.blob();
    const isPicture = body.type.startsWith("image/");
    setText(note, isPicture ? "" : await body.text());
    URL.revokeObjectURL(image.src);
    if (isPicture) image.src = URL.createObjectURL(body);
    image.className = isPicture ? "loaded" : "";
  } catch {
    // The bar says that the server cannot be reached. The picture is asked for again when the list is reloaded.
  }
  isLoading = false;
  loadPictures();
}

/** @param {Listed} listed */
function brandFor(listed) {
  return listed.takesBrand ? brand : {};
}

/** @param {Listed} listed */
async function open(listed) {
  finishTyping();
  const answer = await askAboutUnsavedWork();
  if (answer === "cancel") return;
  try {
    await ask("open", { name: listed.name, discard: answer === "discard", brand: brandFor(listed) });
    update({ galleryOpen: false });
  } catch (error) {
    complain(error);
  }
}
