// Draws the memory strip as a row of cells, which are amber when just crossed and cool through red to black.
#include "lib/frame.glsl"
#include "lib/cooling.glsl"

uniform sampler2D slots;  // ages in row 0, unfiltered
uniform vec4 bounds;      // left, top, right and bottom, in pixels
out vec4 result;

const vec3 DARK = vec3(0.075, 0.07, 0.07), AMBER = vec3(1.0, 0.69, 0.2);
const float FILLED = 0.72;  // the share of a slot's width that its cell fills

// The total width of the cells, without the gaps, up to `slot`.
float filled_before(float slot) {
    return floor(slot) * FILLED + clamp(fract(slot) - 0.5 * (1.0 - FILLED), 0.0, FILLED);
}

void main() {
    vec2 pixel = pixel_from_fragment(gl_FragCoord);
    float count = float(textureSize(slots, 0).x), slot_pixels = (bounds.z - bounds.x) / count;
    float slot = (pixel.x - bounds.x) / slot_pixels, half_pixel = 0.5 / slot_pixels;
    float cell = (filled_before(slot + half_pixel) - filled_before(slot - half_pixel)) * slot_pixels;
    // Gaps thinner than a pixel would only make moire, and are averaged instead.
    cell = mix(FILLED, cell, smoothstep(2.5, 3.5, slot_pixels));
    vec2 inside = clamp(min(pixel - bounds.xy, bounds.zw - pixel) + 0.5, 0.0, 1.0);

    float warmth = warmth_of(textureLod(slots, vec2(slot / count, 0.25), 0.0).x);
    vec3 color = mix(DARK, AMBER, pow(vec3(warmth), vec3(0.75, 1.15, 1.6)));
    result = vec4(color, 1.0) * cell * inside.x * inside.y;
}
