// Draws a round dot in each cell of a grid of colours, premultiplied and sRGB-encoded. Flat colours need no dither.
#include "lib/frame.glsl"

uniform sampler2D grid;
uniform float pitch;
uniform vec2 origin;
uniform float radius;
uniform vec4 ground;
out vec4 result;

void main() {
    vec2 pixel = pixel_from_fragment(gl_FragCoord) - origin;
    ivec2 cell = clamp(ivec2(pixel / pitch), ivec2(0), textureSize(grid, 0) - 1);
    float cover = clamp(radius + 0.5 - distance(pixel, (vec2(cell) + 0.5) * pitch), 0.0, 1.0);
    vec4 color = texelFetch(grid, cell, 0) * cover;
    result = color + ground * (1.0 - color.a);
}
