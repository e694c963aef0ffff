// Makes one quad for each shape, just large enough to hold its blur. Lengths are in samples of the whole frame.
#include "lib/frame.glsl"

in vec4 box;      // centre and half size
in vec2 edge;     // corner radius, and the blur's sigma
in vec4 color;    // premultiplied
in vec4 bounds;   // left, top, right, bottom

uniform vec4 clip_box;
uniform float clip_radius;

// All outputs are flat, because an interpolated position would round differently in each tile.
flat out vec4 shape_box, shape_color, element_box;
flat out float shape_radius, element_radius;
flat out float unit;                      // the length of a sample in units of 3 sigma. The next three use those units
flat out vec4 half_widths, half_heights;  // of the staircase's four rectangles
flat out float curvature;                 // how far the blur moves an arc inwards; 0 for a staircase
flat out float softness;                  // 0 for a sharp edge and 1 for a blurred one

// The inset of each step of the staircase, in radii. The values minimise the maximum error.
const vec4 STEPS = vec4(0.0, 0.11693, 0.36388, 0.70720);

void main() {
    float radius = edge.x, sigma = edge.y;
    unit = inversesqrt(9.0 * (sigma * sigma + PIXEL_VARIANCE));
    bool has_arcs = STAIRS && ARCS ? 3.0 * radius * unit > MAX_STAIRS_RADIUS : ARCS;
    vec4 steps = has_arcs ? vec4(1.0) : STEPS;
    half_widths = (box.z - radius * steps) * unit;
    half_heights = (box.w - radius * steps.wzyx) * unit;
    // Blurring moves the line of 50% coverage of a curved edge inwards by sigma^2 / 2r.
    curvature = has_arcs ? 1.0 / (18.0 * max(radius * unit, 1e-6)) : 0.0;
    softness = min(sigma / SHARP_SIGMA, 1.0);

    vec4 origin = vec4(tile_origin, 0.0, 0.0);
    shape_box = box - origin;
    shape_radius = radius;
    shape_color = color;
    element_box = clip_box - origin;
    element_radius = clip_radius;
    gl_Position = clip_from_pixel(vec2(gl_VertexID % 2 == 0 ? bounds.x : bounds.z, gl_VertexID < 2 ? bounds.y : bounds.w));
}
