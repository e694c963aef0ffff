// Every exported script holds this player and one scene. The first script on a page defines the element for all of them.

import { decodeImage } from "./device.js";
import { elements, LightRender, listenToPage, scenes } from "./element.js";

/** @import {Scene} from "./types.js" */

// The version of the scene data. A player refuses a scene of another version.
const FORMAT = 1;

/**
 * @param {string} name
 * @param {Scene} scene
 * @param {number} format
 */
async function addScene(name, scene, format) {
  if (format !== FORMAT)
    throw new Error(`light-render: export ${name} with the same version as the page's other scenes`);
  const images = Object.entries(scene.images).map(async ([key, image]) => [key, await decodeImage(image)]);
  scenes.set(name, { ...scene, texels: Object.fromEntries(await Promise.all(images)) });
  for (const element of elements) if (element.getAttribute("scene") === name) element.restart();
}

/**
 * @param {string} name
 * @param {Scene} scene
 */
export function register(name, scene) {
  if (!customElements.get("light-render")) {
    listenToPage();
    customElements.define("light-render", Object.assign(LightRender, { addScene }));
  }
  // A script's data-scene attribute renames its scene, so that a page can show two scenes that have the same name.
  const renamed = document.currentScript?.dataset.scene;
  /** @type {any} */ (customElements.get("light-render")).addScene(renamed ?? name, scene, FORMAT);
}
