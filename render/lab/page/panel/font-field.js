// The field for a font: a text box that searches a list with a sample of each font.

/** @import { MakeField } from "./fields.js" */

import { ask } from "../core/connection.js";
import { element, fill, iconButton, newId, setAttribute } from "../core/dom.js";
import { complain } from "../core/toast.js";
import { textOf, typedInput } from "./typing.js";
import { chooseFile } from "./upload.js";

const LIST_WIDTH = 300;
const LIST_HEIGHT = 340;
const WINDOW_MARGIN = 8;

/** @type {Record<string, string[]>} The fonts' names, under the titles of their groups. */
let fonts = {};

/** @type {MakeField} */
export function fontField(control, attributes, set) {
  const list = element("div", {
    id: newId(),
    class: "fonts",
    role: "listbox",
    popover: "manual",
    "aria-label": "Fonts",
  });
  const input = element("input", {
    ...attributes,
    placeholder: "Search fonts",
    role: "combobox",
    "aria-autocomplete": "list",
    "aria-controls": list.id,
    "aria-expanded": false,
  });
  let query = "";
  let current = "";
  /** @type {HTMLElement[]} */
  let options = [];
  let active = -1;

  // Text that only began a search is dropped. Other text, such as a list of fonts, is the server's to judge.
  const typed = typedInput(input, (text) => {
    const names = matching(Object.values(fonts).flat(), text);
    const exact = names.find((name) => name.toLowerCase() === text.trim().toLowerCase());
    if (!text.trim() || exact || names.length === 0) set(exact ?? (text.trim() || null));
    else typed.replace();
  });

  /** @param {string} name */
  function choose(name) {
    typed.replace(name);
    set(name);
    close();
  }

  /** @param {string} name */
  function option(name) {
    const sample = element("img", { alt: "", loading: "lazy", src: `/font-sample?name=${encodeURIComponent(name)}` });
    const properties = { id: newId(), role: "option", "aria-selected": name === current, onclick: () => choose(name) };
    return element("div", properties, element("span", { class: "title" }, name), sample);
  }

  /** @param {number} index */
  function highlight(index) {
    options[active]?.classList.remove("active");
    active = index;
    options[active]?.classList.add("active");
    options[active]?.scrollIntoView({ block: "nearest" });
    setAttribute(input, "aria-activedescendant", options[active]?.id);
  }

  function showList() {
    const groups = Object.entries(fonts)
      .map(([title, names]) => ({ title, own: matching(names, query).map(option) }))
      .filter(({ own }) => own.length);
    options = groups.flatMap(({ own }) => own);
    fill(list, ...groups.map(({ title, own }) => element("div", { role: "group", "aria-label": title }, ...own)));
    const { left, top, bottom } = input.getBoundingClientRect();
    const opensUpwards = bottom + LIST_HEIGHT > innerHeight && top > innerHeight - bottom;
    Object.assign(list.style, {
      width: `${LIST_WIDTH}px`,
      maxHeight: `${Math.min(LIST_HEIGHT, (opensUpwards ? top : innerHeight - bottom) - WINDOW_MARGIN)}px`,
      left: `${Math.min(left, innerWidth - LIST_WIDTH - WINDOW_MARGIN)}px`,
      top: opensUpwards ? "auto" : `${bottom + 4}px`,
      bottom: opensUpwards ? `${innerHeight - top + 4}px` : "auto",
    });
    setAttribute(input, "aria-expanded", list.togglePopover(options.length > 0));
    highlight(query ? 0 : options.findIndex((one) => one.textContent === current));
  }

  async function open() {
    query = "";
    input.select();
    showList();
    const latest = (await ask("fonts").catch(complain)) ?? fonts;
    if (JSON.stringify(latest) === JSON.stringify(fonts)) return;
    fonts = latest;
    if (document.activeElement === input) showList();
  }

  function close() {
    if (list.isConnected) list.hidePopover();
    setAttribute(input, "aria-expanded", false);
    highlight(-1);
  }

  list.onmousedown = (event) => event.preventDefault(); // the input keeps the focus
  input.addEventListener("click", () => list.matches(":popover-open") || open());
  input.addEventListener("blur", close);
  input.addEventListener("focus", () => input.select());
  input.addEventListener("input", async () => {
    const text = input.value;
    if (Object.keys(fonts).length === 0) fonts = (await ask("fonts").catch(complain)) ?? {};
    query = text;
    if (document.activeElement === input) showList();
  });
  input.addEventListener("keydown", (event) => {
    const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const isOpen = list.matches(":popover-open");
    if (direction && isOpen) highlight((active + direction + options.length) % options.length);
    else if (direction) open();
    else if (event.key === "Enter" && isOpen && options[active]) choose(options[active].textContent);
    else if (event.key === "Escape" && isOpen) close();
    else return;
    event.preventDefault();
  });

  const upload = iconButton("file", `Choose a file for ${control.label}`, () => chooseFile(set), { class: "square" });
  return {
    input,
    beside: [input, upload, list],
    below: [],
    show(value) {
      current = textOf(value);
      typed.show(value);
    },
  };
}

/**
 * @param {string[]} names
 * @param {string} query
 */
function matching(names, query) {
  const wanted = query.trim().toLowerCase();
  const found = names.filter((name) => name.toLowerCase().includes(wanted));
  return found.sort((a, b) => Number(b.toLowerCase() === wanted) - Number(a.toLowerCase() === wanted));
}
