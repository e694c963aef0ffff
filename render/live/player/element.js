// The <light-render> element, and the one animation loop that draws all the elements of a page.

import { Device } from "./device.js";
import { Runner } from "./runner.js";
import { Visitor } from "./visitor.js";

/** @import {LoadedScene} from "./types.js" */

const MAX_PIXEL_RATIO = 2;
// After this many frames in a row that each took this long, the elements use their next smaller recording.
const SLOW_FRAMES = 10;
const SLOW_MILLISECONDS = 45;
const DIRECTIONS = { right: [1, 0], left: [-1, 0], down: [1, 1], up: [-1, 1] };
// The poster stays in the flow and gives the element its natural size, so the layout does not shift when the script runs.
const STYLE = `
:host { display: inline-block; position: relative; overflow: hidden; max-width: 100%; touch-action: pan-y pinch-zoom }
:host([hidden]) { display: none }
::slotted(picture) { display: contents }
::slotted(img), svg { display: block; min-width: 100%; max-width: 100%; min-height: 100%; max-height: 100% }
canvas { position: absolute; inset: 0; width: 100%; height: 100%; visibility: hidden }
canvas, ::slotted(img) { object-fit: contain }
:host([fit=cover]) canvas, :host([fit=cover]) ::slotted(img) { object-fit: cover }
.live canvas { visibility: inherit }
.live ::slotted(img), .live ::slotted(picture) { opacity: 0; display: block }
div { display: contents }`;

/** @type {Map<string, LoadedScene>} */
export const scenes = new Map();
/** @type {Set<LightRender>} The elements that are in the document. */
export const elements = new Set();
/** @type {Device | null | undefined} Undefined until an element needs it, and null without WebGL2. */
let device;
let isFrameRequested = false;
let lastFrame = NaN;
let slowFrames = 0;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

function requestFrame() {
  if (isFrameRequested) return;
  isFrameRequested = true;
  requestAnimationFrame((now) => {
    isFrameRequested = false;
    slowFrames = now - lastFrame > SLOW_MILLISECONDS ? slowFrames + 1 : 0;
    const isSlow = slowFrames === SLOW_FRAMES;
    if (isSlow) slowFrames = 0;
    const moving = document.hidden ? [] : [...elements].filter((element) => element.update(now, isSlow));
    lastFrame = moving.length ? now : NaN;
    if (moving.length) requestFrame();
  });
}

function restartAll() {
  for (const element of elements) element.restart();
}

export function listenToPage() {
  reducedMotion.addEventListener("change", restartAll);
  document.addEventListener("visibilitychange", requestFrame);
  // The window is watched rather than each element, because a hero usually lies beneath a headline and its buttons.
  for (const type of ["pointermove", "pointerdown", "pointerup", "pointercancel", "pointerout"]) {
    const onEvent = (/** @type {Event} */ event) => {
      for (const element of elements) element.onPointer(/** @type {PointerEvent} */ (event));
    };
    addEventListener(type, onEvent, { passive: true, capture: true });
  }
}

export class LightRender extends HTMLElement {
  static observedAttributes = ["scene", "fit"];

  /** @type {Runner | null} */
  #runner = null;
  #visitor = new Visitor();
  #canvas = document.createElement("canvas");
  #content = document.createElement("div");
  #sizer = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  #sizeStyle = new CSSStyleSheet();
  #onScreen = new IntersectionObserver((entries) => this.#onVisibility(entries), { rootMargin: "10%" });
  #onResize = new ResizeObserver(() => this.#invalidate());
  /** @type {boolean | null} Null until the observer first reports, which may be after the first frame. */
  #isOnScreen = null;
  #isStale = true;
  #hasFailed = false;
  #isDestroyed = false;
  #isPaused = false;
  #stepsDown = 0;
  /** @type {number | null} The scene time at the moment `#since`, or null until the scene first shows. */
  #time = null;
  #since = 0;
  /** @type {(isLive: boolean) => void} */
  #settle = () => {};

  /** Resolves to true when the first frame is drawn, and to false if the scene cannot run and the poster stays. */
  ready = new Promise((resolve) => {
    this.#settle = resolve;
  });

  constructor() {
    super();
    const root = this.attachShadow({ mode: "open" });
    const style = new CSSStyleSheet();
    style.replaceSync(STYLE);
    root.adoptedStyleSheets = [style, this.#sizeStyle];
    const slot = document.createElement("slot");
    slot.addEventListener("slotchange", () => this.#layOut());
    this.#canvas.ariaHidden = this.#sizer.ariaHidden = "true";
    this.#content.append(slot, this.#sizer, this.#canvas);
    root.append(this.#content);
  }

  connectedCallback() {
    if (this.#isDestroyed) return;
    elements.add(this);
    this.#onScreen.observe(this);
    this.#onResize.observe(this);
    this.restart();
  }

  disconnectedCallback() {
    elements.delete(this);
    this.#onScreen.disconnect();
    this.#onResize.disconnect();
    this.#isOnScreen = null;
    this.restart();
    // A framework may only be moving the element, so the context is kept until the current task has ended.
    setTimeout(() => {
      if (elements.size) return;
      device?.close();
      device = undefined;
    });
  }

  /** @param {string} name */
  attributeChangedCallback(name) {
    if (name === "fit") return this.#invalidate();
    this.#time = null;
    this.#visitor = new Visitor();
    this.restart();
  }

  get paused() {
    return this.#isPaused;
  }

  play() {
    this.#setClock(this.#timeAt(performance.now()));
    this.#isPaused = false;
  }

  pause() {
    this.#setClock(this.#timeAt(performance.now()));
    this.#isPaused = true;
  }

  /**
   * Draws this scene time. Playing continues from there, unless the element is paused.
   * @param {number} seconds
   */
  seek(seconds) {
    if (!(seconds >= 0 && seconds < Infinity)) throw new RangeError("seek() takes a time from 0 seconds");
    this.#setClock(seconds);
    this.#visitor.rewind(seconds);
    this.#draw(seconds, true);
  }

  /** @param {{duration?: number, direction?: keyof DIRECTIONS}} message */
  send({ duration = 1.2, direction = "right" } = {}) {
    if (!(duration >= 0.01 && duration <= 60 && Object.hasOwn(DIRECTIONS, direction))) {
      throw new RangeError("send() takes a duration from 0.01 to 60 seconds, and a direction: right, left, down or up");
    }
    const time = this.#timeAt(performance.now()) ?? 0;
    this.#visitor.messages.push([time, duration, ...DIRECTIONS[direction]]);
    this.#visitor.acted(time);
    requestFrame();
  }

  /** Stops for good, frees the element's resources, and shows the poster. */
  destroy() {
    this.#isDestroyed = true;
    this.disconnectedCallback();
    this.#settle(false);
  }

  /** Frees the textures and shows the poster until the next frame is drawn. For the player's own use. */
  restart() {
    this.#runner?.close();
    this.#runner = null;
    this.#hasFailed = false;
    this.#canvas.width = this.#canvas.height = 0;
    this.#content.className = "";
    this.#layOut();
    this.#invalidate();
  }

  /**
   * Draws a frame if one is due, and returns whether more will be. For the player's own use.
   * @param {number} now
   * @param {boolean} isSlow
   */
  update(now, isSlow) {
    const scene = this.#scene;
    if (!scene || (!this.#isOnScreen && this.#content.className) || this.#hasFailed) return false;
    // An element that is off screen draws only its first frame, and its clock starts when it is first seen.
    if (this.#isOnScreen && this.#time === null) [this.#time, this.#since] = [scene.start, now];
    const time = Math.max(this.#timeAt(now) ?? scene.start, this.#isPaused ? 0 : (this.#runner?.time ?? 0));
    const isMoving = !this.#isPaused && !!this.#isOnScreen && !this.#restsAt(this.#runner?.time ?? time);
    if (isMoving && isSlow) this.#stepsDown++;
    return (isMoving || this.#isStale) && this.#draw(time, this.#isPaused) && isMoving;
  }

  /**
   * For the player's own use.
   * @param {PointerEvent} event
   */
  onPointer(event) {
    const scene = this.#scene;
    const staysOnPage = event.type === "pointerout" && event.relatedTarget;
    if (!scene || this.#isOnScreen === false || !event.isPrimary || staysOnPage) return;
    const box = this.getBoundingClientRect();
    const [width, height] = scene.size.map((side) => side * this.#fittedScale(scene, box.width, box.height));
    const hasLeft = event.type === "pointerout" || event.type === "pointercancel";
    const coalesced = event.getCoalescedEvents?.() ?? [];
    for (const { clientX, clientY, timeStamp } of coalesced.length ? coalesced : [event]) {
      const [x, y] = [clientX - box.left - box.width / 2, clientY - box.top - box.height / 2];
      const present = !hasLeft && Math.abs(x) <= box.width / 2 && Math.abs(y) <= box.height / 2;
      const time = this.#timeAt(timeStamp) ?? 0;
      this.#visitor.move({
        time,
        x: 0.5 + x / width,
        y: 0.5 + y / height,
        present,
        down: present && !!(event.buttons & 1),
      });
    }
    requestFrame();
  }

  get #scene() {
    return scenes.get(this.getAttribute("scene") ?? "");
  }

  /** @param {number} now */
  #timeAt(now) {
    if (this.#time === null || this.#isPaused) return this.#time;
    return this.#time + ((now - this.#since) / 1000) * (this.#scene?.speed ?? 1);
  }

  /** @param {number | null} time */
  #setClock(time) {
    this.#time = time;
    this.#since = performance.now();
    this.#invalidate();
  }

  #invalidate() {
    this.#isStale = true;
    requestFrame();
  }

  /** @param {IntersectionObserverEntry[]} entries */
  #onVisibility(entries) {
    this.#isOnScreen = entries[entries.length - 1].isIntersecting;
    requestFrame();
  }

  #layOut() {
    const [width, height] = this.#scene?.size ?? [0, 0];
    const sizer = this.children.length ? "display: none" : `width: ${width}px; height: 0`;
    this.#sizeStyle.replaceSync(`${width ? `:host { aspect-ratio: ${width} / ${height} }` : ""} svg { ${sizer} }`);
  }

  /** @param {number} time */
  #restsAt(time) {
    if (!this.#runner) return false;
    const memories = Object.values(this.#runner.inputs).map((input) => input.baked.memory / input.speed);
    const { lastActive, messages } = this.#visitor;
    const quietFrom = Math.max(lastActive, ...messages.map(([at, duration]) => at + duration));
    const isQuiet = memories.every((memory) => time > quietFrom + memory);
    return isQuiet && time >= (this.#runner.recording.restsFrom ?? Infinity);
  }

  /**
   * CSS pixels for each pixel of the scene.
   * @param {LoadedScene} scene
   * @param {number} width
   * @param {number} height
   */
  #fittedScale({ size }, width, height) {
    return (this.getAttribute("fit") === "cover" ? Math.max : Math.min)(width / size[0], height / size[1]);
  }

  /**
   * Returns whether a frame could be drawn.
   * @param {number} time
   * @param {boolean} isExact
   */
  #draw(time, isExact) {
    const scene = this.#scene;
    if (!scene || !elements.has(this)) return false;
    if (device === undefined) device = Device.open(restartAll);
    if (!device) this.#settle(false);
    if (!device || device.gl.isContextLost()) return false;

    const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
    const scale = Math.min(ratio * this.#fittedScale(scene, this.clientWidth, this.clientHeight), 1);
    const recordings = reducedMotion.matches ? scene.reduced : scene.moving;
    const covering = Math.max(
      0,
      recordings.findLastIndex(({ size }) => size[0] + 1 >= scale * scene.size[0]),
    );
    const recording = recordings[Math.min(covering + (this.#isPaused ? 0 : this.#stepsDown), recordings.length - 1)];
    try {
      if (this.#runner?.recording !== recording) {
        this.#runner?.close();
        this.#runner = new Runner(device, scene, recording, this.#visitor);
      }
      this.#runner.draw(time, isExact);
    } catch (error) {
      if (device.gl.isContextLost()) return false;
      console.error("light-render:", error);
      this.#hasFailed = true;
      this.#settle(false);
      return false;
    }

    const canvas = this.#canvas;
    const [width, height] = recording.size.map((side, axis) =>
      Math.min(side, Math.round(scale * scene.size[axis]) || 1),
    );
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.globalCompositeOperation = "copy";
    context.drawImage(device.canvas, 0, 0, ...recording.size, 0, 0, width, height);
    this.#content.className = "live";
    this.#isStale = false;
    this.#settle(true);
    return true;
  }
}
