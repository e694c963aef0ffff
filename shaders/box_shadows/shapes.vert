// One quad for each shape, just large enough to hold its blur. Lengths are samples of the whole frame.
#include "lib/frame.glsl"

in vec4 box;      // centre and half size
in vec2 edge;     // corner radius, and the blur's sigma
in vec4 color;    // premultiplied
in vec4 bounds;   // left, top, right, bottom

uniform vec4 clip_box;
uniform float clip_radius;

// All flat: an interpolated place would round differently in each tile.
flat out vec4 shape_box, shape_color, element_box;
flat out vec2 shape_edge;
flat out float element_radius;

void main() {
    vec4 origin = vec4(tile_origin, 0.0, 0.0);
    shape_box = box - origin;
    shape_edge = edge;
    shape_color = color;
    element_box = clip_box - origin;
    element_radius = clip_radius;
    gl_Position = clip_from_pixel(vec2(gl_VertexID % 2 == 0 ? bounds.x : bounds.z, gl_VertexID < 2 ? bounds.y : bounds.w));
}
