// The data that lightrender writes into a live scene's script. This file has only types, and is not in the bundle.

/**
 * A piecewise linear function. `slope` continues it after its last key. A ramp has a `period` (0 for none).
 * @typedef {{at: number[], values: number[], slope?: number, period?: number, whole?: boolean}} Curve
 * @typedef {number | Curve} Channel
 */

/**
 * From `at` on, a frame consists of these commands, which take their arguments from `numbers` in order.
 * @typedef {{at: number, commands: number[], numbers: Channel[]}} Segment
 */

/**
 * @typedef {object} DrawCommand
 * @property {"draw"} op
 * @property {[number, number]} shaders
 * @property {string} target
 * @property {"over" | "add" | null} blend
 * @property {[number, number, number]} geometry The mode, and the numbers of vertices and instances.
 * @property {number} boxes The number of scissor boxes.
 * @property {Record<string, number>} uniforms How many numbers each uniform takes.
 * @property {Record<string, [number, number, boolean, boolean]>} samplers Filters and repeats, in the order of `reads`.
 * @property {string[]} reads
 * @property {string[]} unset The samplers that this draw does not read.
 */

/**
 * @typedef {DrawCommand
 *   | {op: "clear", target: string}
 *   | {op: "copy", reads: string[], target: string}
 *   | {op: "show", reads: string[], opaque: boolean}
 *   | {op: "input" | "place", name: string}
 *   | {op: "swap", names: [string, string]}
 *   | {op: "advance", stepper: number}} Command
 */

/**
 * @typedef {{size: [number, number], components: number, dtype: "f1" | "f2" | "f4" | "u4"}} TextureFormat
 * @typedef {TextureFormat & {data: string, stride: number, webp?: boolean}} StoredImage
 * @typedef {ArrayBufferView | ImageBitmap} Texels
 */

/**
 * `memory` is the number of ticks that the state depends on, and `lap` the number in a loop, or 0.
 * @typedef {{rate: number, origin: number, memory: number | null, lap: number, state: string[], track: Segment[]}} Stepper
 */

/**
 * The scene at one size.
 * @typedef {object} Recording
 * @property {[number, number]} size
 * @property {Segment[]} setup
 * @property {string[]} setupOnly The textures that are no longer needed after the setup.
 * @property {Segment[]} track
 * @property {[number, number] | null} loop Its start and length.
 * @property {[number, number, boolean]} [repeat] Without a loop: the arguments of `repeated` in tracks.js.
 * @property {number | null} restsFrom The time from which only a visitor changes the picture.
 * @property {Record<string, TextureFormat>} targets
 * @property {Record<string, {baked: number, speed: number}>} inputs
 * @property {Stepper[]} steppers
 */

/**
 * A ghost's path: the centre plus waves, each an amplitude times a product of sines, given by rate and phase.
 * @typedef {{centre: number[], waves: {amplitude: number[], sines: number[][]}[]}} WavePath
 */

/**
 * Events whose rows start with a time: the first `count` of a repeating pattern, and then those that happen once.
 * @typedef {{pattern: number[][], period: number | null, count: number | null, once: number[][]}} Events
 */

/**
 * A layer's script and ghost. The script's channels are functions of ticks.
 * @typedef {object} BakedInput
 * @property {number} rate
 * @property {number} origin
 * @property {number} samples
 * @property {number} events
 * @property {number} memory
 * @property {number} span The length of the loop, or 0.
 * @property {WavePath | null} path
 * @property {number[] | null} rest
 * @property {WavePath[]} wanderers
 * @property {{end: number, pointer: Channel[], visitor: Channel[], arrives: number | null} | null} script
 * @property {number[][] | null} presses
 * @property {Events} taps
 * @property {Events} messages
 */

/**
 * @typedef {object} Scene
 * @property {[number, number]} size
 * @property {number} start
 * @property {number} speed
 * @property {Recording[]} moving From the largest size to the smallest.
 * @property {Recording[]} reduced The same, for visitors who prefer reduced motion.
 * @property {Command[]} commands
 * @property {BakedInput[]} inputs
 * @property {string[]} shaders
 * @property {Record<string, StoredImage>} images
 */

/** @typedef {Scene & {texels: Record<string, Texels>}} LoadedScene */

export {};
