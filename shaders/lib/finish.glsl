// Dithering, the last step before a colour is rounded to 8 bits. Colours are sRGB-encoded.
// On a float canvas `dither_levels` is 0, because the finishing pass dithers later.
// The noise is triangular, grey and fixed to the pixel: a video encoder erases noise that moves, and the bands return.
#include "lib/frame.glsl"
#include "lib/hash.glsl"

uniform float dither_levels;

// Four random numbers for this output pixel. The dither uses x and y; an effect may use z and w for its grain.
vec4 pixel_noise() {
    return units_from_hash(hash(ivec2(pixel_from_fragment(gl_FragCoord) / pixel_scale)));
}

// Dithers by a given amount, for a shader that knows where its gradients are: 1 in a gradient, 0 in a flat area.
vec4 finish(vec4 color, vec4 amount) {
    vec4 noise = pixel_noise();
    return color + (noise.x - noise.y) * (dither_levels / 255.0) * amount;
}

vec4 finish(vec4 color, float amount) {
    return finish(color, vec4(vec3(amount), 0.0));
}

// The fraction of the dither that can be added to a value without taking it below 0.
vec4 room_for_noise(vec4 value) {
    return min(value * (255.0 / max(dither_levels, 1.0)), 1.0);
}

// Like smoothstep, but `from` may be greater than `to`. With constant ends the division is done at compile time,
// which llvmpipe would not do for smoothstep itself.
float finish_step(float from, float to, float value) {
    return smoothstep(0.0, 1.0, (value - from) * (1.0 / (to - from)));
}

// Returns 1 in a gentle gradient, judged by how much the colour changes from one pixel to the next. It returns 0 in a
// flat area, which must keep its exact colour, and at an edge, which cannot band.
float would_band(vec4 color) {
    vec4 change = fwidth(color);
    float levels = 255.0 * max(max(change.r, change.g), max(change.b, change.a));
    return finish_step(0.3, 1.5, levels * frame_size.y) * finish_step(5.0, 2.0, levels);
}

// Dithers wherever the colour would band.
vec4 finish(vec4 color) {
    return finish(color, would_band(vec4(color.rgb, 0.0)));
}
