// Turns crossings into the things that relay draws, and places quads on the card. For vertex shaders.
#pragma few_vertices
#include "lib/fronts.glsl"
#include "relay/card.glsl"
#include "lib/cooling.glsl"

uniform float wire_seconds;  // the time that a dot spends on a wire, or 0 without wires

// A front's x, its direction, its strength, and how far it extends above and below the card's middle.
vec4 front_of(Crossing crossing) {
    float progress = progress_of(crossing);
    float lit = smoothstep(0.0, FADE_SHARE, min(progress, 1.0 - progress));
    // With wires, a front grows out of the dot and shrinks into it again. Otherwise it fades in at its full height.
    vec2 grown = wire_seconds > 0.0 ? vec2(sqrt(lit), 0.02 + 0.98 * lit) : vec2(lit, 1.0);
    float x = (2.0 * place_of(crossing) - 1.0) * half_span().x;
    return vec4(x, crossing.direction, grown.x * visibility_of(crossing), 1.7 * half_span().y * grown.y);
}

float length_of_wire() {
    return max(turned(centre_pixel).x / side_pixels - half_span().x - border_gap, 1e-3);
}

// Each quad is two triangles, because instances cost a software renderer more than vertices do.
int quad_number() {
    return gl_VertexID / 6;
}

// Covers a rectangle that is centred at (x, 0), with two pixels to spare for soft edges, or else draws nothing.
void place_quad(float x, vec2 half_extent, bool is_drawn) {
    int corner = gl_VertexID % 6 % 3 + gl_VertexID % 6 / 3;
    vec2 outward = 2.0 * vec2(corner & 1, corner >> 1) - 1.0;
    vec2 pixel = centre_pixel + turned((vec2(x, 0.0) + outward * half_extent) * side_pixels + 2.0 * outward);
    gl_Position = is_drawn ? clip_from_pixel(round(pixel)) : vec4(2.0, 2.0, 2.0, 1.0);
}
