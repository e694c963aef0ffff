// Runs the commands of one recording for one element, and owns the textures that they use.

import { LayerInput } from "./input.js";
import { frameAt, modulo, repeated } from "./tracks.js";

/** @import {Device, Texture} from "./device.js" */
/** @import {DrawCommand, LoadedScene, Recording} from "./types.js" */
/** @import {Visitor} from "./visitor.js" */

// While playing, a feedback buffer catches up at most this many ticks in one frame, and skips any others.
const MAX_CATCH_UP_TICKS = 120;

export class Runner {
  /**
   * @param {Device} device
   * @param {LoadedScene} scene
   * @param {Recording} recording
   * @param {Visitor} visitor
   */
  constructor(device, scene, recording, visitor) {
    this.device = device;
    this.scene = scene;
    this.recording = recording;
    /** @type {Map<string, Texture>} */
    this.textures = new Map();
    /** @type {Set<string>} The textures that the current frame has used. */
    this.used = new Set();
    /** @type {Record<string, LayerInput>} */
    this.inputs = {};
    for (const [name, { baked, speed }] of Object.entries(recording.inputs)) {
      this.inputs[name] = new LayerInput(scene.inputs[baked], speed, visitor);
    }
    /** @type {Map<number, {next: number, laps: number}>} For each stepper, its next tick and its completed laps. */
    this.progress = new Map();
    this.time = 0;
    this.isExact = true;
    for (const segment of recording.setup) this.run(frameAt([segment], 0));
    for (const name of recording.setupOnly) this.release(name);
  }

  /**
   * Draws the scene at a time, in the top left corner of the device's canvas.
   * @param {number} time
   * @param {boolean} isExact Whether feedback buffers must run every tick, however long that takes.
   */
  draw(time, isExact) {
    const { loop, repeat, track } = this.recording;
    if (time < this.time || (loop && time - this.time >= loop[1])) this.progress.clear();
    this.time = time;
    this.isExact = isExact;
    this.used.clear();
    if (repeat) this.run(frameAt(track, repeated(time, ...repeat), time));
    else this.run(frameAt(track, loop ? loop[0] + modulo(time - loop[0], loop[1]) : time));
    for (const name of this.textures.keys()) if (name.startsWith("scratch") && !this.used.has(name)) this.release(name);
  }

  close() {
    for (const name of this.textures.keys()) this.release(name);
  }

  /** @param {string} name */
  release(name) {
    const { texture = null, framebuffer = null } = this.textures.get(name) ?? {};
    this.device.gl.deleteFramebuffer(framebuffer);
    this.device.gl.deleteTexture(texture);
    this.textures.delete(name);
  }

  /**
   * @param {string} name
   * @param {boolean} isFiltered
   */
  texture(name, isFiltered = true) {
    const { device, scene, inputs } = this;
    let texture = this.textures.get(name);
    if (!texture) {
      const input = inputs[name];
      texture = input
        ? device.texture({ size: [input.width, 6], components: 4, dtype: "f4" }, input.texels, false)
        : device.texture(scene.images[name] ?? this.recording.targets[name], scene.texels[name] ?? null, isFiltered);
      this.textures.set(name, texture);
    }
    this.used.add(name);
    return texture;
  }

  /**
   * @param {{commands: number[], numbers: number[]}} frame
   * @param {number} [now] Inside a step: the layer's own time of the frame, which is later than the step's.
   */
  run({ commands, numbers }, now) {
    const gl = this.device.gl;
    let position = 0;
    const take = (count = 1) => {
      position += count;
      return numbers.slice(position - count, position);
    };
    for (const index of commands) {
      const command = this.scene.commands[index];
      if (command.op === "draw") this.drawCall(command, take);
      else if (command.op === "clear") this.clear(command.target, take(4));
      else if (command.op === "copy") this.copy(command.reads[0], command.target);
      else if (command.op === "show") this.show(command.reads[0], command.opaque);
      else if (command.op === "advance") this.advance(command.stepper, take()[0], now);
      else if (command.op === "swap") {
        const [first, second] = command.names.map((name) => this.texture(name));
        this.textures.set(command.names[0], second).set(command.names[1], first);
      } else if (command.op === "place") this.inputs[command.name].matrix = take(6);
      else {
        const [input, time] = [this.inputs[command.name], take()[0]];
        const texels = input.fill(time, (now ?? time) - input.speed * this.time);
        gl.bindTexture(gl.TEXTURE_2D, this.texture(command.name).texture);
        gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, input.width, 6, gl.RGBA, gl.FLOAT, texels);
      }
    }
  }

  /**
   * @param {DrawCommand} command
   * @param {(count: number) => number[]} take
   */
  drawCall(command, take) {
    const { device, scene } = this;
    const gl = device.gl;
    const boxes = Array.from({ length: command.boxes }, () => take(4).map(Math.round));
    const { program, setters } = device.program(scene.shaders[command.shaders[0]], scene.shaders[command.shaders[1]]);
    this.bind(command.target);
    gl.useProgram(program);
    for (const [name, count] of Object.entries(command.uniforms)) {
      const numbers = take(count);
      setters.get(name)?.(numbers);
    }
    Object.entries(command.samplers).forEach(([name, [minify, magnify, ...repeats]], unit) => {
      gl.activeTexture(gl.TEXTURE0 + unit);
      const source = this.texture(command.reads[unit], magnify === gl.LINEAR);
      gl.bindTexture(gl.TEXTURE_2D, source.texture);
      if (minify > gl.LINEAR && !source.hasMipmaps) {
        gl.generateMipmap(gl.TEXTURE_2D);
        source.hasMipmaps = command.reads[unit].startsWith("image"); // any other texture may be drawn on again
      }
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, minify);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, magnify);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, repeats[0] ? gl.REPEAT : gl.CLAMP_TO_EDGE);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, repeats[1] ? gl.REPEAT : gl.CLAMP_TO_EDGE);
      setters.get(name)?.([unit]);
    });
    // A sampler that this draw does not read gets an empty unit, so that it cannot refer to the target.
    for (const name of command.unset) setters.get(name)?.([15]);
    if (command.blend) gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, command.blend === "add" ? gl.ONE : gl.ONE_MINUS_SRC_ALPHA);
    gl.enable(gl.SCISSOR_TEST);
    const [mode, vertices, instances] = command.geometry;
    for (const [left, top, right, bottom] of boxes) {
      gl.scissor(left, top, Math.max(right - left, 0), Math.max(bottom - top, 0));
      gl.drawArraysInstanced(mode, 0, vertices, instances);
    }
    gl.disable(gl.SCISSOR_TEST);
    gl.disable(gl.BLEND);
  }

  /** @param {string} name */
  bind(name) {
    const gl = this.device.gl;
    const target = this.texture(name);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, this.device.framebuffer(target));
    gl.viewport(0, 0, ...target.size);
  }

  /**
   * @param {string} name
   * @param {number[]} color
   */
  clear(name, color) {
    this.bind(name);
    this.device.gl.clearBufferfv(this.device.gl.COLOR, 0, color);
  }

  /**
   * @param {string} name
   * @param {boolean} isOpaque
   */
  show(name, isOpaque) {
    const gl = this.device.gl;
    this.copy(name, null);
    if (!isOpaque) return;
    gl.colorMask(false, false, false, true);
    gl.clearBufferfv(gl.COLOR, 0, [0, 0, 0, 1]);
    gl.colorMask(true, true, true, true);
  }

  /**
   * @param {string} from
   * @param {string | null} to A target, or null for the canvas, whose rows run from the bottom up.
   */
  copy(from, to) {
    const { canvas, gl } = this.device;
    const source = this.texture(from);
    const [width, height] = source.size;
    if (canvas.width < width) canvas.width = width;
    if (canvas.height < height) canvas.height = height;
    if (to) this.bind(to);
    else gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, this.device.framebuffer(source));
    const [top, bottom] = to ? [0, height] : [canvas.height, canvas.height - height];
    gl.blitFramebuffer(0, 0, width, height, 0, top, width, bottom, gl.COLOR_BUFFER_BIT, gl.NEAREST);
  }

  /**
   * Runs a stepper's ticks up to a place, as lightrender/effects/kit/stepping.py does.
   * @param {number} index
   * @param {number} ticks
   * @param {number} [frameTime] Inside another stepper's step: the layer's own time of the frame.
   */
  advance(index, ticks, frameTime) {
    const { rate, origin, memory, lap, state, track } = this.recording.steppers[index];
    let { next, laps } = this.progress.get(index) ?? { next: NaN, laps: 0 };
    if (lap && Math.floor(ticks) + laps * lap + 1 < next) laps++;
    const now = ticks + laps * lap;
    const last = Math.floor(now);
    const earliest = memory === null ? 0 : last - memory;
    if (!(earliest <= next && next <= last + 1)) {
      next = earliest;
      for (const name of state) this.clear(name, [0, 0, 0, 0]);
    }
    for (; next <= last; next++) {
      // The first two ticks always run, since a buffer initialises itself in them.
      if (memory === null && !this.isExact && next > 1) next = Math.max(next, last - MAX_CATCH_UP_TICKS);
      this.run(frameAt(track, lap ? modulo(next, lap) : next, next), frameTime ?? origin + (now - 1e-6) / rate);
    }
    this.progress.set(index, { next, laps });
  }
}
