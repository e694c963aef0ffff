// A look, the ground that it draws, and the wash between two looks. Colours are mixed sRGB-encoded, as in a 2D canvas.
#include "lib/frame.glsl"

uniform vec2 centre_pixel;
uniform float per_pool_radius;

// A wash is a wipe, because a plain fade from light to ink would pass through a grey that hides the word.
const float FRONT_WIDTH = 0.6, FRONT_SLANT = 0.2;  // as fractions of the frame

// `Look` and `look_texels` in looks.py describe these. The second half is all that the ground and the word's core need.
struct TrailLook {
    vec3 head, change, bleed, halo;
    float density, opacity, own_opacity, glow;
};

struct Look {
    vec3 core, ground, pool, vignette;
    float solid, grain, pool_strength, ink, paint;
};

TrailLook trail_look_of(mat4 texels) {
    return TrailLook(
        texels[0].rgb, texels[1].rgb, texels[2].rgb, texels[3].rgb, texels[0].a, texels[1].a, texels[2].a, texels[3].a);
}

Look look_of(mat4 texels) {
    return Look(
        texels[0].rgb, texels[1].rgb, texels[2].rgb, texels[3].rgb, texels[0].a, texels[1].a, texels[2].a,
        max(texels[3].a, 0.0), max(-texels[3].a, 0.0));
}

// How much of the coming look shows at a pixel. `wash` runs from 0 to 1.
float washed_at(vec2 pixel, float wash) {
    float ahead = dot(clamp(pixel / frame_size, 0.0, 1.0), vec2(1.0 - FRONT_SLANT, FRONT_SLANT));
    return smoothstep(0.0, 1.0, (wash * (1.0 + FRONT_WIDTH) - ahead) * (1.0 / FRONT_WIDTH));
}

// In frame heights from the word's centre.
vec2 position_of(vec2 pixel) {
    return (pixel - centre_pixel) * (1.0 / frame_size.y);
}

vec2 place_of(vec2 pixel, mat3 word_from_frame) {
    vec3 turned = word_from_frame * vec3(position_of(pixel), 1.0);
    return turned.xy / max(turned.z, 1e-3);
}

// Light adds `color`, ink multiplies by it, and paint covers with it. Only paint contributes to alpha.
vec4 apply_color(vec4 under, vec3 color, float amount, Look look) {
    vec3 change = mix(color, under.rgb * (color - 1.0), look.ink);
    return under + amount * (vec4(change, look.paint) - look.paint * under);
}

vec4 ground_with_pool(Look look, vec2 pixel, vec2 pool_centre) {
    float pool = max(1.0 - distance(position_of(pixel), pool_centre) * per_pool_radius, 0.0);
    return apply_color(vec4(look.ground, 0.0), look.pool, pool * pool * look.pool_strength, look);
}

vec3 vignette(Look look, vec2 pixel) {
    return mix(vec3(1.0), look.vignette, smoothstep(0.0, 1.0, (length(pixel / frame_size - 0.5) - 0.16) * (1.0 / 0.56)));
}

// Without a ground, use the smallest alpha that gives the same picture over black, or for ink over white.
vec4 without_ground(vec4 color, Look look) {
    color = clamp(color, 0.0, 1.0);
    vec3 mark = abs(color.rgb - look.ink);
    float alpha = max(max(mark.r, mark.g), max(mark.b, color.a));
    return vec4(color.rgb - look.ink * (1.0 - alpha), alpha);
}

vec4 mask_at(sampler2D mask, vec2 place, vec2 size) {
    return textureLod(mask, place / size + 0.5, 0.0);
}

// `from_pixel` is a scale and a shift, into the texture's coordinates.
vec4 grid_at(sampler2D cells, vec2 pixel, vec4 from_pixel) {
    return textureLod(cells, pixel * from_pixel.xy + from_pixel.zw, 0.0);
}

// Unpremultiplies a colour of a logo or an emoji. Its alpha becomes its share, `own`, of the coverage `whole`.
vec4 own_color(vec4 color, float own, float whole) {
    return clamp(vec4(color.rgb / max(color.a, 1e-9), own / max(whole, 1e-4)), 0.0, 1.0);
}
