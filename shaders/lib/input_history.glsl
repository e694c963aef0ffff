// Reads a layer's recent input from the texture that effects/kit/input_history.py fills, or a live page's player.
// Positions are fractions of the layer's frame from its top left. An age is the seconds before the time being drawn.
// These reads are for vertex shaders and small passes: they are too slow to repeat for every pixel of a frame.
uniform sampler2D input_history;

const int MAX_EVENTS = 32;
const float NEVER = 1e6;  // the age of an event that has not happened

vec4 input_texel(int column, int row) {
    return texelFetch(input_history, ivec2(column, row), 0);
}

// The pointers are sampled on a fixed tick. Sample 0 is the latest tick, sample 1 the tick before it, and so on.
float sample_seconds() { return input_texel(0, 5).y; }
float sample_age(int index) { return input_texel(0, 5).x + float(index) * sample_seconds(); }

// The script's or the visitor's pointer, or else the ghost's, with smooth handovers between them.
// xy is the position, and z is the presence, from 0 to 1.
vec3 pointer_sample(int index) { return input_texel(index, 0).xyz; }

// The script's or the visitor's pointer alone. xy is the position, z is 1 while it is present, and w is 1 while pressed.
vec4 visitor_sample(int index) { return input_texel(index, 1); }

// Whether the script starts a new lap of its loop between this sample and the previous one, or hands over to or from
// the visitor. The pointer then jumps, which must not be drawn as a stroke.
bool starts_lap(int index) { return input_texel(index, 0).w > 0.5; }

// The positions of the two extra automatic pointers (the ghost's wanderers), in xy and zw.
vec4 wanderer_samples(int index) { return input_texel(index, 2); }

// The latest taps, newest first: age, x and y.
vec3 recent_tap(int index) { return input_texel(index, 3).xyz; }

// Outside a loop, the number of taps by the script and the visitor so far, including those that are no longer listed.
float tap_count() { return input_texel(0, 5).w; }

// The latest messages, newest first: age, duration, direction (1 for right or down, otherwise -1) and vertical (1 or 0).
vec4 recent_message(int index) { return input_texel(index, 4); }

// The functions below work only if the `HistorySpec` has `presses=True`.

// As visitor_sample, but at exactly the time being drawn. While the pointer is away, xy is its last position.
vec4 visitor_now() { return input_texel(1, 5); }
bool visitor_has_arrived() { return input_texel(0, 5).z > 0.5; }

// The latest press, which may be a scripted tap: the age of its start, the age of its release (negative while it lasts), and its start position.
vec4 last_press() { return input_texel(2, 5); }
// The position at which the latest press was released, or the current position while it lasts.
vec2 last_press_end() { return input_texel(3, 5).xy; }
