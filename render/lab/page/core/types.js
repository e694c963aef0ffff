// The types of the server's messages.

/**
 * @typedef {(string | number)[]} Path  The keys that lead to a value in the preset, such as ["shot", 0, "params", "word"].
 * @typedef {Record<string, any>} Table
 * @typedef {{ path: Path, value: any, insert?: boolean }} Change  A null value removes the key.
 */

/**
 * @typedef {object} Control
 * @property {string} name
 * @property {string} label
 * @property {"number" | "vector" | "switch" | "choice" | "color" | "paint" | "palette" | "file" | "font" | "lines"
 *   | "text" | "table" | "expression"} kind
 * @property {string} help
 * @property {string} unit
 * @property {any} default
 * @property {boolean} [auto]  Whether the default depends on something else.
 * @property {boolean} keyframes  Whether the setting can be keyframed.
 * @property {boolean} required
 * @property {boolean} part  Whether 0 switches a part of the picture off.
 * @property {[string[], string][]} needs  It applies if, for each pair, one of the named settings matches the pattern.
 * @property {string[]} examples
 * @property {string[][]} [swatches]  The colours that represent each example.
 * @property {string} group  The title of its section.
 * @property {boolean} main  Whether it is shown before its section is expanded.
 * @property {[number, number]} [range]
 * @property {[number, number]} [useful]
 * @property {boolean} [whole]
 * @property {(string | number)[]} [choices]
 * @property {string[]} [labels]  Names for choices that are numbers.
 * @property {string} [takes]  The kind of file.
 */

/**
 * @typedef {object} Declarations
 * @property {Record<string, { about: string, controls: Control[], params: Table | null, needs: string | null }>} effects
 * @property {string[]} presets
 * @property {Control[]} shot
 * @property {Control[]} layer
 * @property {Control[]} options
 * @property {Control[]} sound
 * @property {Record<string, Table>} stacks  The table of a new column and of a new row.
 * @property {Record<string, [string, string]>} fileLayers  The effect and parameter that show each kind of file.
 * @property {Record<string, Control[]>} entries  For each of the timeline's lists.
 * @property {{ suffix: string, name: string, animated: boolean, alpha: boolean }[]} formats
 */

/**
 * The preset itself, a shot or a layer.
 * @typedef {object} Layer
 * @property {Path} path
 * @property {string | null} effect
 * @property {string[]} reads  The timeline's lists that the layer or its descendants respond to.
 * @property {boolean} isFilter
 * @property {Table} settings  The resolved keys and parameters, including inherited values and defaults.
 * @property {[number, number] | null} span  When the layer is visible, in scene time. Null if it is hidden.
 * @property {[number, number] | null} scripted  The times of its timeline's first and last entry, in the scene's time.
 * @property {number} offset  The layer's own time is offset + rate * scene time.
 * @property {number} rate
 * @property {Record<string, number>} numbers  The values of the times and positions that its timeline gives as text.
 * @property {Box | null} box
 * @property {Table | null} automatic  The actual values of its own keys that can be auto.
 */

/**
 * A layer's geometry at time 0, in its parent's pixels. Its centre is at offset + (x, y) * reference.
 * @typedef {object} Box
 * @property {[number, number]} size
 * @property {[number, number]} reference
 * @property {[number, number]} offset
 * @property {[number, number]} anchor  The point that x and y place, in fractions of the box.
 * @property {[number, number]} pivot  The point that scale and rotate turn about, from the box's centre.
 * @property {{ left: number, top: number, right: number, bottom: number }} padding
 * @property {boolean} inStack
 * @property {number} x
 * @property {number} y
 * @property {number} scale
 * @property {number} rotate
 */

/**
 * @typedef {object} Clip
 * @property {number} start
 * @property {number} end
 * @property {number} fps
 * @property {number} speed
 * @property {[number, number]} size
 * @property {boolean} transparent
 */

/**
 * @typedef {object} Problem
 * @property {string} message
 * @property {Path} [path]  The key that caused it.
 * @property {string} [file]
 * @property {number} [line]
 * @property {number} [first]  The number of the first of `lines`.
 * @property {string[]} [lines]
 */

/**
 * @typedef {object} Preset
 * @property {string} id
 * @property {string} name
 * @property {boolean} hasFile
 * @property {boolean} dirty
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 * @property {Table} table
 * @property {number} version  The number of the latest valid scene.
 * @property {Problem | null} problem
 * @property {{ path: string, mine: any, theirs: any }[]} conflicts
 * @property {{ path: Path, controls: Control[] }[]} uniforms
 * @property {{ name: string, value: any }[]} setAside  Values of uniforms that their shader does not declare.
 * @property {string | null} sound  Changes whenever the sound does.
 * @property {Clip | null} clip
 * @property {Layer[]} layers
 * @property {Table} [variables]
 */

/**
 * @typedef {object} Picture
 * @property {number} time
 * @property {number} version
 * @property {boolean} exact
 * @property {[number, number]} size
 * @property {number} seconds  The time taken to draw it.
 * @property {{ path: Path, value: any }[]} keyed  The values of the keyframed settings at this time.
 * @property {{ path: Path, pivot: [number, number], factor: number }[]} zooms  Moving origins and click_zoom.
 * @property {{ path: Path, value: any }[]} automatic  In an exact picture, the values of the parameters that are auto.
 * @property {string[]} notices
 */

/**
 * @typedef {object} Export
 * @property {string} name
 * @property {"running" | "done" | "failed"} state
 * @property {string} stage
 * @property {number} done
 * @property {string} [size]
 * @property {string[]} [notices]
 * @property {boolean} [download]
 * @property {string} [poster]  The still that was written beside a live scene.
 * @property {string} [error]
 */

export {};
