// Draws the frame: the result of light.frag, enlarged, with grain and the word's sharp core on top.
// A software renderer pays for every texture read, so the frame is drawn as three nested regions. The outermost has
// only the ground, the trail's box is drawn WITH_LIGHT, and the word's box also WITH_CORE.
// Without WASHING, only the coming look is drawn.
#include "lib/finish.glsl"
#include "looks.glsl"

uniform sampler2D light;
uniform vec4 grid_from_pixel;
uniform sampler2D core_mask, core_colors;
uniform vec2 core_size;

flat in mat4 going_texels, coming_texels;
flat in mat3 word_from_frame;
flat in vec2 pool_centre;
flat in float wash, grain;
out vec4 result;

const float CORE_WEIGHT = 0.95;

vec4 ground_at(vec2 pixel, Look look) {
    return TRANSPARENT ? vec4(0.0) : vec4(ground_with_pool(look, pixel, pool_centre).rgb * vignette(look, pixel), 0.0);
}

vec4 core_of(Look look) {
    return TRANSPARENT ? without_ground(vec4(look.core, look.solid), look) : vec4(look.core, 1.0);
}

vec3 grain_at(vec2 pixel, float coverage) {
    float grey = pixel_noise().z - 0.5;
    if (TRANSPARENT) return vec3(grey * coverage);
    // Video stores one chroma value per 2 x 2 pixels. A grey dither leaves chroma banded, which shows as coloured rings.
    vec2 chroma = units_from_hash(hash(ivec2(pixel / (2.0 * pixel_scale)) + 40000)).xy - 0.5;
    return grey * mix(0.25, 1.0, coverage) + chroma.x * vec3(0.0, -0.085, 0.85) + chroma.y * vec3(0.72, -0.21, 0.0);
}

void main() {
    vec2 pixel = pixel_from_fragment(gl_FragCoord);
    Look going = look_of(going_texels), coming = look_of(coming_texels);
    float washed = WASHING ? washed_at(pixel, wash) : 1.0;

    vec4 color = WITH_LIGHT ? grid_at(light, pixel, grid_from_pixel) : ground_at(pixel, coming);
    if (WASHING && !WITH_LIGHT) color = mix(ground_at(pixel, going), color, washed);
    color.rgb += grain * grain_at(pixel, color.a);
    if (!TRANSPARENT) color.a = 1.0;

    float exactness = 0.0;
    if (WITH_CORE) {
        vec2 place = place_of(pixel, word_from_frame);
        float ink = mask_at(core_mask, place, core_size).r;
        float solid = WASHING ? mix(going.solid, coming.solid, washed) : coming.solid;
        vec4 core = WASHING ? mix(core_of(going), core_of(coming), washed) : core_of(coming);
        if (OWN_COLORS) {
            vec4 colors = mask_at(core_colors, place, core_size), own = own_color(colors, colors.a, ink);
            core = mix(core, vec4(own.rgb, 1.0), own.a);
            solid = max(solid, own.a);
        }
        // The core is drawn over the rest. If it were added, it would clip to white and lose its tint and smooth edge.
        color = mix(color, core, ink * mix(CORE_WEIGHT, 1.0, solid));
        exactness = ink * solid;
    }
    if (TRANSPARENT) color = vec4(max(color.rgb, 0.0), max(max(color.r, color.g), max(color.b, color.a)));
    result = finish(color, 1.0 - exactness);  // a solid word has its exact colour, without dither
}
