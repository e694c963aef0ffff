// Lights the plaster. The light is lower, and the relief deeper, where the trail has woken it. Brightness is relative to
// the flat wall under the same light, so the wall keeps exactly its colour. It is applied to sRGB-encoded colour.
// The file that includes this one supplies relief_at().
#include "lib/finish.glsl"

flat in vec2 sides_per_pixel, perspective;  // from wall.vert
uniform sampler2D wakefulness;  // from wake.frag or switch.frag
uniform vec2 wakefulness_size;
uniform vec2 to_light;
uniform vec2 depths, light_heights;  // asleep and awake; a depth is in relief sides
uniform vec3 wall, shade_powers, highlight_rates;
uniform float ambient;
uniform float sheen;  // 1 on a wall too dark for shadows to show, and 0 on a lighter one
out vec4 result;

const float PENUMBRA = 0.22;  // half the light's height, as a slope
const float FOLD_DEPTH = 4.2;  // a fold this deep gets half the room's light
const float BOUNCE = 0.24;  // the share of the light that the room reflects from the opposite side

const float GLOSS = 0.55, BACK_GLOSS = 0.09, POLISH = 0.12;  // the sheen of dark plaster, as fractions of white

const float LOG2_E = 1.442695;

// The texels of the form map and the horizon map at a place, as maps.glsl describes them.
void relief_at(vec2 place, out vec4 form, out vec3 horizon);

// Interpolates from one unfiltered read, which is faster than a filtered read on a software renderer.
float wakefulness_at(vec2 pixel) {
    vec2 texel = pixel * ((wakefulness_size - 1.0) / frame_size) + 0.5;
    vec4 corners = textureLod(wakefulness, (floor(texel) + 0.5) * (1.0 / wakefulness_size), 0.0);
    vec2 past = fract(texel);
    vec2 sides = mix(corners.xy, corners.zw, past.y);
    return mix(sides.x, sides.y, past.x);
}

// A broad Blinn-Phong highlight, from the cosine between the normal and the halfway vector.
float glint(float cosine) {
    float squared = cosine * cosine;
    float fourth = squared * squared;
    return fourth * fourth * squared;
}

// Returns the brightness, and the sheen that makes dark plaster visible. On the flat wall they are 1 and 0.
vec2 lighting(vec4 form, vec3 horizon, float awake) {
    float depth = mix(depths.x, depths.y, awake), light_height = mix(light_heights.x, light_heights.y, awake);
    vec3 normal = normalize(vec3(-depth * form.xy, 1.0));
    vec3 light = normalize(vec3(to_light, light_height));

    float penumbra = min(PENUMBRA, 0.9 * light_height);
    vec3 clearance = (light_height - depth * horizon) * (0.5 / penumbra) + 0.5;
    float lit = dot(smoothstep(0.0, 1.0, clearance), vec3(1.0 / 3.0));
    float direct = lit * max(dot(normal, light), 0.0);

    float sunk = depth / FOLD_DEPTH * form.z;
    float open = 1.0 / (1.0 + sunk);
    // Steep faces see less of the room, which is a little brighter on the side of the light.
    float facing = dot(normal.xy, to_light), away = max(-facing, 0.0);
    float room = mix(0.86, 1.0, normal.z) + 0.1 * facing + BOUNCE * away * away * away;
    float brightness = (ambient * room * open + direct * mix(open, 1.0, 0.5)) / (ambient + light.z);

    vec3 halfway = normalize(light + vec3(0.0, 0.0, 1.0));
    float gloss = lit * max(glint(max(dot(normal, halfway), 0.0)) - glint(halfway.z), 0.0);
    // Raised plaster is slightly polished, so that a broad flat top differs from the wall.
    float proud = min(depth * 20.0, 1.0) * smoothstep(0.0, 0.18, abs(form.w)) * mix(0.3, 1.0, lit) * open;
    return vec2(brightness, GLOSS * gloss + BACK_GLOSS * away * away + POLISH * proud * (1.0 + facing));
}

void main() {
    vec2 pixel = pixel_from_fragment(gl_FragCoord);
    float awake = wakefulness_at(pixel);
    vec2 untilted = (pixel - 0.5 * frame_size) * sides_per_pixel;
    vec4 form;
    vec3 horizon;
    relief_at(untilted / (1.0 - dot(perspective, untilted)), form, horizon);
    vec2 light = lighting(form, horizon, awake);
    float level = light.x;

    // Shade falls from the wall's colour towards black, and a highlight rises from it towards white.
    bool is_shade = level < 1.0;
    vec3 kept = exp2(is_shade ? log2(max(level, 1e-3)) * shade_powers : (1.0 - level) * LOG2_E * highlight_rates);
    vec3 color = mix(vec3(is_shade ? 0.0 : 1.0), wall, kept);
    vec3 hue = wall / max(max(wall.r, 0.01), max(wall.g, wall.b));
    if (SHEEN) color += (1.0 - color) * sheen * light.y * mix(vec3(1.0), hue, 0.4);

    // Without the wall, the plaster is opaque, and its shadows get the smallest alpha that looks the same over the wall.
    vec3 change = max((wall - color) / max(wall, 1e-3), (color - wall) / max(1.0 - wall, 1e-3));
    float alpha = max(max(change.r, change.g), max(change.b, smoothstep(0.02, 0.05, abs(form.w))));
    if (!TRANSPARENT) alpha = 1.0;
    result = finish(vec4(color - wall * (1.0 - alpha), alpha));
}
