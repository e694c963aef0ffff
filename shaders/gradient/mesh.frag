// The mesh: each place is bent by a few waves and folds, and then takes its colour from the points near it.
#include "gradient/oklab.glsl"
#include "lib/color.glsl"
#include "lib/over.glsl"

uniform float warp, folds, softness;
uniform vec2 extent;
uniform vec4 ground;

in vec2 place;
flat in vec2 points[POINTS];
flat in vec4 paints[POINTS];
flat in vec4 warp_phases, fold_phases;
flat in vec3 pointer;
out vec4 result;

// How far the colours slip past each other along a wavy crease. `p.y` runs across the crease.
// The slip dies away with distance, and the crease is crisp in some stretches and melts in others.
float slip_at(vec2 p, vec2 phases) {
    float across = p.y + 0.13 * sin(3.1 * p.x + phases.x);
    float width = 0.075 + 0.063 * sin(2.3 * p.x + phases.y);
    return across * inversesqrt(across * across + width * width) * exp(-9.0 * across * across);
}

void main() {
    vec2 from_pointer = place - pointer.xy;
    vec2 p = place - pointer.z * (0.3 * pointer.xy + 0.25 * from_pointer * exp(-7.0 * dot(from_pointer, from_pointer)));
    p += warp * 0.15 * sin(3.3 * p.yx + warp_phases.xy);
    p = mat2(0.8, 0.6, -0.6, 0.8) * p;
    p += warp * 0.07 * sin(5.1 * p.yx + warp_phases.zw);
    float upper = slip_at(p + vec2(0.0, 0.16), fold_phases.xy), lower = slip_at(p - vec2(0.0, 0.2), fold_phases.zw);
    p += folds * (upper * vec2(0.13, 0.07) + lower * vec2(-0.12, 0.08));
    // Across a narrow frame the bending is weaker, or it would push whole colours out of sight.
    p = mix(place, p * mat2(0.8, 0.6, -0.6, 0.8), min(extent, 1.0));

    // More points lie closer together, and need narrower blends to keep their own colours.
    float sharpness = 7.7 * max(float(POINTS), 5.0) * exp2(-3.0 * softness), total = 0.0, chroma = 0.0;
    vec4 paint = vec4(0.0);
    for (int index = 0; index < POINTS; index++) {
        // Far away this falls as a plain exponential, so that no weight underflows.
        vec2 offset = p - points[index];
        float weight = exp(-sharpness * (sqrt(dot(offset, offset) + 0.3) - 0.55));
        paint += weight * paints[index];
        chroma += weight * length(paints[index].yz);
        total += weight;
    }
    vec3 lab = paint.xyz / max(paint.a, 1e-30);
    // A mix of two hues is greyer than either of them, so some of the lost chroma is given back.
    float own_chroma = length(lab.yz);
    lab.yz *= 1.0 + 0.6 * (chroma / max(paint.a, 1e-30) - own_chroma) / (own_chroma + 0.08);
    vec4 color = vec4(srgb_from_linear(clamp(linear_from_oklab(lab), 0.0, 1.0)), 1.0) * (paint.a / total);
    result = over(color, ground);
}
