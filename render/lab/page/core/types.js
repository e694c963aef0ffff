// The types of the server's messages.

/**
 * @typedef {(string | number)[]} Path  The keys that lead to a value in the preset, such as ["shot", 0, "params", "word"].
 * @typedef {Record<string, any>} Table
 * @typedef {{ path: Path, value: any, insert?: boolean }} Change  A null value removes the key.
 */

/**
 * @typedef {object} Control
 * @property {string} name
 * @property {"number" | "vector" | "switch" | "choice" | "color" | "file" | "list" | "lines" | "text" | "table"} kind
 * @property {string} help
 * @property {string} unit
 * @property {any} default
 * @property {boolean} keyframes  Whether the setting can have keyframes.
 * @property {boolean} required
 * @property {boolean} part  Whether 0 switches a part of the picture off.
 * @property {string[]} modes  The modes that use the setting. Empty if all do.
 * @property {string[]} examples
 * @property {"main" | "more" | "type" | "place" | "time"} group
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
 * @property {string | null} sound  Changes whenever the sound does.
 * @property {Clip | null} clip
 * @property {Layer[]} layers
 */

/**
 * @typedef {object} Picture
 * @property {number} time
 * @property {number} version
 * @property {boolean} exact
 * @property {[number, number]} size
 * @property {number} seconds  The time taken to draw it.
 * @property {{ path: Path, value: any }[]} keyed  The values of the keyframed settings at this time.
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
 * @property {string} [error]
 */

export {};
