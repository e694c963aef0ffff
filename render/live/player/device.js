// The one WebGL2 context that all the elements of a page share. Browsers allow only about 16 contexts.

/** @import {StoredImage, Texels, TextureFormat} from "./types.js" */

/** @typedef {{program: WebGLProgram, setters: Map<string, (numbers: number[]) => void>}} Program */
/** @typedef {{texture: WebGLTexture, framebuffer: WebGLFramebuffer | null, size: [number, number], hasMipmaps?: boolean}} Texture */

const CHANNELS = ["R", "RG", "RGB", "RGBA"];
const UNIFORM_TYPE = /^(FLOAT|INT|UNSIGNED_INT|BOOL)(?:_(VEC|MAT)(\d(?:x\d)?))?$/;

export class Device {
  /**
   * Returns null if the browser has no WebGL2, or cannot draw on half floats.
   * @param {() => void} onChange Called when the context is lost or restored.
   */
  static open(onChange) {
    const canvas = document.createElement("canvas");
    const gl = canvas.getContext("webgl2", { antialias: false, depth: false, premultipliedAlpha: false });
    const device = gl && new Device(canvas, gl, onChange);
    return device?.reset() ? device : null;
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {WebGL2RenderingContext} gl
   * @param {() => void} onChange
   */
  constructor(canvas, gl, onChange) {
    this.canvas = canvas;
    this.gl = gl;
    /** The context's constants and methods, by name. */
    this.named = /** @type {Record<string, any>} */ (gl);
    /** @type {Map<string, Program>} */
    this.programs = new Map();
    this.drawsFloats = false;
    this.filtersFloats = false;
    canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault(); // asks the browser to restore the context
      onChange();
    });
    canvas.addEventListener("webglcontextrestored", () => {
      this.reset();
      onChange();
    });
  }

  reset() {
    const gl = this.gl;
    this.programs.clear();
    this.drawsFloats = !!gl.getExtension("EXT_color_buffer_float");
    this.filtersFloats = !!gl.getExtension("OES_texture_float_linear");
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
    return !!gl.getExtension("EXT_color_buffer_half_float") || this.drawsFloats;
  }

  close() {
    this.gl.getExtension("WEBGL_lose_context")?.loseContext();
  }

  /**
   * Compiles a program once for the whole page.
   * @param {string} vertex
   * @param {string} fragment
   */
  program(vertex, fragment) {
    const key = vertex + fragment;
    const found = this.programs.get(key) ?? this.compile(vertex, fragment);
    this.programs.set(key, found);
    return found;
  }

  /**
   * @param {string} vertex
   * @param {string} fragment
   * @returns {Program}
   */
  compile(vertex, fragment) {
    const gl = this.gl;
    const program = gl.createProgram();
    const shaders = [vertex, fragment].map((source, index) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(index ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER));
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      return shader;
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
      throw new Error([...shaders.map((one) => gl.getShaderInfoLog(one)), gl.getProgramInfoLog(program)].join(""));
    }
    for (const shader of shaders) gl.deleteShader(shader);
    const setters = new Map();
    // The exporter's compiler may have removed a sampler that this one keeps. Samplers of two types may not share a unit.
    const idleUnits = [gl.SAMPLER_3D, gl.SAMPLER_CUBE, gl.UNSIGNED_INT_SAMPLER_2D, gl.SAMPLER_2D].map(Number);
    gl.useProgram(program);
    for (let index = 0; index < gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); index++) {
      const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(program, index));
      const set = this.setter(gl.getUniformLocation(program, name), type);
      setters.set(name.replace(/\[0\]$/, ""), set);
      if (idleUnits.includes(type)) set([12 + idleUnits.indexOf(type)]);
    }
    return { program, setters };
  }

  /**
   * @param {WebGLUniformLocation | null} location
   * @param {number} type
   * @returns {(numbers: number[]) => void}
   */
  setter(location, type) {
    const name = Object.keys(WebGL2RenderingContext).find((key) => UNIFORM_TYPE.test(key) && this.named[key] === type);
    // A sampler is set like an int.
    const [, scalar, shape, size = 1] = UNIFORM_TYPE.exec(name ?? "INT") ?? [];
    if (shape === "MAT") return (numbers) => this.named[`uniformMatrix${size}fv`](location, false, numbers);
    const method = `uniform${size}${scalar === "FLOAT" ? "f" : scalar === "UNSIGNED_INT" ? "ui" : "i"}v`;
    return (numbers) => this.named[method](location, numbers);
  }

  /**
   * Makes a render target, or with `texels` a texture that is only read.
   * @param {TextureFormat} format
   * @param {Texels | null} texels
   * @param {boolean} isFiltered
   * @returns {Texture}
   */
  texture({ size, components, dtype }, texels, isFiltered = true) {
    const { gl, named } = this;
    const channels = CHANNELS[!texels && components === 3 ? 3 : components - 1];
    const isFullFloat = dtype === "f4" && (!isFiltered || this.filtersFloats) && (!!texels || this.drawsFloats);
    const [bits, type] = {
      f1: ["8", gl.UNSIGNED_BYTE],
      f2: ["16F", gl.HALF_FLOAT],
      f4: [isFullFloat ? "32F" : "16F", gl.FLOAT],
      u4: ["32UI", gl.UNSIGNED_INT],
    }[dtype];
    const layout = named[(channels === "R" ? "RED" : channels) + (dtype === "u4" ? "_INTEGER" : "")];
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    named.texImage2D(gl.TEXTURE_2D, 0, named[channels + bits], ...size, 0, layout, type, texels);
    return { texture, size, framebuffer: null };
  }

  /** @param {Texture} texture */
  framebuffer(texture) {
    const gl = this.gl;
    if (!texture.framebuffer) {
      texture.framebuffer = gl.createFramebuffer();
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, texture.framebuffer);
      gl.framebufferTexture2D(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture.texture, 0);
    }
    return texture.framebuffer;
  }
}

/**
 * @param {StoredImage} image
 * @returns {Promise<Texels>}
 */
export async function decodeImage({ data, stride, dtype, webp }) {
  const blob = new Blob([Uint8Array.from(atob(data), (character) => character.charCodeAt(0))]);
  if (webp) return createImageBitmap(blob, { colorSpaceConversion: "none" });
  const buffer = await new Response(blob.stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
  const bytes = new Uint8Array(buffer);
  if (stride) for (let index = stride; index < bytes.length; index++) bytes[index] += bytes[index - stride];
  return new { f1: Uint8Array, f2: Uint16Array, f4: Float32Array, u4: Uint32Array }[dtype](buffer);
}
