// A contour map at night. The pointer's trail raises the land under it, and the contour lines there glow.
#include "lib/color.glsl"
#include "lib/inputs.glsl"

uniform vec3 ground = vec3(0.025, 0.035, 0.07);
uniform vec3 cold = vec3(0.20, 0.36, 0.62);
uniform vec3 warm = vec3(1.0, 0.36, 0.22);
uniform vec3 hot = vec3(1.0, 0.86, 0.55);
uniform float lines = 12.0;
uniform float lift = 1.35;

float land(vec2 place, float phase) {
    for (int i = 1; i <= 4; i++) {
        float n = float(i);
        place += 0.42 / n * sin(place.yx * (1.3 * n + 0.6) + vec2(1.7, 4.1) * n + 0.25 * sin(phase + 2.0 * n));
    }
    return 0.6 * sin(2.1 * place.x + 0.5) * cos(2.3 * place.y) + 0.35 * place.y;
}

void mainImage(out vec4 color, in vec2 pixel) {
    float side = min(iResolution.x, iResolution.y);
    float trail = trail_at(pixel);
    float level = lines * (land(1.5 * (pixel - 0.5 * iResolution.xy) / side, loop_rate(0.5) * iTime) + lift * trail);

    // Distances are in pixels. A line thinner than one is drawn a pixel wide and fainter.
    float away = abs(level - round(level)) / max(length(vec2(dFdx(level), dFdy(level))), 1e-6);
    float width = side / 720.0 * (mod(round(level), 5.0) == 0.0 ? 2.0 : 1.0) * (1.0 + 0.9 * trail);
    float line = clamp(0.5 * max(width, 1.0) + 0.5 - away, 0.0, 1.0) * min(width, 1.0);

    vec3 ink = mix(0.6 * linear_from_srgb(cold), linear_from_srgb(warm), smoothstep(0.02, 0.35, trail));
    ink = mix(ink, linear_from_srgb(hot), smoothstep(0.35, 0.8, trail));
    vec3 glow = linear_from_srgb(warm) * 0.1 * trail * trail + linear_from_srgb(cold) * 0.04 * trail;
    color = vec4(srgb_from_linear(linear_from_srgb(ground) + glow + ink * line), 1.0);
}
