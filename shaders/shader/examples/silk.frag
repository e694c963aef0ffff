// Shot silk: a cloth woven from two colours, of which one or the other shows as its folds turn towards the light.
// The folds are sine waves, each of which warps the plane for the next. Colours are in linear light until the last line.
#include "lib/color.glsl"
#include "lib/hash.glsl"
#include "lib/inputs.glsl"

uniform vec3 warp = vec3(0.16, 0.13, 0.72);  // the colour in the hollows
uniform vec3 weft = vec3(0.98, 0.25, 0.42);  // the colour on slopes that face the light
uniform vec3 sheen = vec3(1.0, 0.80, 0.58);
uniform float folds = 8.5;

// Returns the slope in xy and the height in z. `bent` is the Jacobian of the warp, which the chain rule needs.
vec3 cloth(vec2 place, float phase) {
    mat2 bent = mat2(1.0);
    for (int i = 1; i <= 4; i++) {
        float n = float(i);
        vec2 along = vec2(cos(1.9 * n), sin(1.9 * n)) * (1.1 + 0.75 * n);
        vec2 push = vec2(-along.y, along.x) * 0.36 / dot(along, along) * (1.0 + 0.3 * n);
        float angle = dot(place, along) + (i % 2 == 0 ? phase : -phase) + 2.3 * n + 0.7 * float(seed % 9973u);
        place += push * sin(angle);
        bent = (mat2(1.0) + outerProduct(push, along) * cos(angle)) * bent;
    }
    vec2 across = folds * vec2(0.62, -1.0), finer = folds * vec2(1.55, -1.9);
    float broad = dot(place, across) + phase, fine = dot(place, finer) + 1.0;
    vec2 slope = (across * cos(broad) + 0.42 * finer * cos(fine)) * bent;
    return vec3(slope / folds, sin(broad) + 0.42 * sin(fine));
}

void mainImage(out vec4 color, in vec2 pixel) {
    vec2 place = (pixel - 0.5 * iResolution.xy) / sqrt(iResolution.x * iResolution.y) * 1.6;
    vec3 surface = cloth(place, loop_rate(0.5) * iTime);
    vec3 normal = normalize(vec3(-0.75 * surface.xy, 1.0));
    vec3 light = normalize(vec3(-0.55, 0.65, 0.55));

    float facing = 0.5 + 0.5 * dot(normal, light);
    float open = smoothstep(-2.6, 1.3, surface.z);  // less light reaches the hollows
    vec3 dye = mix(linear_from_srgb(warp), linear_from_srgb(weft), smoothstep(0.5, 1.05, facing));
    float gloss = max(dot(normal, normalize(light + vec3(0.0, 0.0, 1.0))), 0.0);
    float rim = pow(max(1.0 - normal.z, 0.0), 2.0) * (1.0 - facing);

    vec3 lit = dye * (0.03 + 1.5 * facing * facing * facing) + 2.5 * rim * linear_from_srgb(mix(warp, vec3(0.4, 0.6, 1.0), 0.4));
    // A pale sheen would look brown when dimmed, so in the hollows it takes the colour of the weft.
    vec3 tint = mix(linear_from_srgb(weft), linear_from_srgb(sheen), smoothstep(0.5, 1.0, open));
    lit += tint * (0.25 * pow(gloss, 14.0) + 1.3 * pow(gloss, 90.0));
    color = vec4(srgb_from_linear(1.0 - exp(-1.3 * lit * open * open)), 1.0);
}
