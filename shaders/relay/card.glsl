// The card's geometry. A point `p` is measured from the card's centre, in units of its short side, with y down.
// Colours are premultiplied and sRGB-encoded, and all layers use "over" compositing, so the light looks the same
// whether it is drawn on the card here or composited onto it later.
#include "lib/frame.glsl"
#include "lib/over.glsl"

uniform vec2 centre_pixel;
uniform float side_pixels;
uniform vec2 half_size;
uniform float radius, border_width, border_gap;

// Light always travels along x. A shader that draws a message going up or down sets this first, which swaps x and y.
bool vertical = false;

vec2 turned(vec2 v) {
    return vertical ? v.yx : v;
}

// Half the card's size, along the light's path and across it.
vec2 half_span() {
    return turned(half_size);
}

vec2 point_from_fragment(vec4 frag_coord) {
    return turned(pixel_from_fragment(frag_coord) - centre_pixel) / side_pixels;
}

vec2 uv_from_point(vec2 p) {
    return 0.5 + 0.5 * p / half_span();
}

// The signed distance to a rounded box, negative inside, by Inigo Quilez's formula.
float distance_to_card(vec2 p) {
    vec2 corner = abs(p) - half_span() + radius;
    return length(max(corner, 0.0)) + min(max(corner.x, corner.y), 0.0) - radius;
}

// The share of a pixel on the negative side of an edge.
float cover(float distance) {
    return clamp(0.5 - distance * side_pixels, 0.0, 1.0);
}

// A Gaussian, widened by a pixel and dimmed to match, so that a hairline neither flickers nor vanishes when small.
float hairline(float distance, float width) {
    float drawn = width * width + 0.3 / (side_pixels * side_pixels);
    return width * inversesqrt(drawn) * exp(-distance * distance / drawn);
}
