// The last step before 8 bits. Colours are sRGB-encoded. On a float canvas the dither is 0, and comes later.
// The noise is triangular, grey and fixed to the pixel: a video encoder erases noise that moves, and the bands return.
#include "lib/frame.glsl"
#include "lib/hash.glsl"

uniform float dither_levels;

// The dither takes x and y; z and w are free for an effect's grain.
vec4 pixel_noise() {
    return units_from_hash(hash(ivec2(pixel_from_fragment(gl_FragCoord) / pixel_scale)));
}

// For a shader that knows where its gradients are: `amount` is 1 there and 0 where it is flat.
vec4 finish(vec4 color, vec4 amount) {
    vec4 noise = pixel_noise();
    return color + (noise.x - noise.y) * (dither_levels / 255.0) * amount;
}

vec4 finish(vec4 color, float amount) {
    return finish(color, vec4(vec3(amount), 0.0));
}

// The share of the noise that fits between a value and 0.
vec4 room_for_noise(vec4 value) {
    return min(value * (255.0 / max(dither_levels, 1.0)), 1.0);
}

// As smoothstep, and either way up. With constant ends it needs no division, which llvmpipe would not leave out.
float finish_step(float from, float to, float value) {
    return smoothstep(0.0, 1.0, (value - from) * (1.0 / (to - from)));
}

// 1 in a gentle gradient, from its change over a pixel: a flat wall stays exactly its colour, and edges cannot band.
float would_band(vec4 color) {
    vec4 change = fwidth(color);
    float levels = 255.0 * max(max(change.r, change.g), max(change.b, change.a));
    return finish_step(0.3, 1.5, levels * frame_size.y) * finish_step(5.0, 2.0, levels);
}

vec4 finish(vec4 color) {
    return finish(color, would_band(vec4(color.rgb, 0.0)));
}
