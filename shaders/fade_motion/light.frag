// Colours all that is smooth, once for each cell of a coarse grid: the ground, the trail, and the word's two glows.
// The result's alpha is the trail's coverage or, with TRANSPARENT, the picture's own alpha.
// OWN_COLORS says that a logo or an emoji has colours of its own.
#include "lib/color.glsl"
#include "looks.glsl"

uniform float fringe;
uniform vec2 cell, first_cell;
uniform sampler2D sums, color_sums;  // see stamps.frag
uniform vec4 sums_from_pixel, color_sums_from_pixel;
uniform sampler2D soft_masks, soft_colors;  // the bleed and the halo
uniform vec2 soft_size;

flat in mat4 trail_look_texels, look_texels;
flat in mat3 word_from_frame;
flat in vec4 shifts;
flat in vec2 wash;
out vec4 result;

const float EDGE_STRENGTH = 0.5, BLEED_WEIGHT = 0.16, HALO_WEIGHT = 0.32;
const float OWN_CLEARANCE = 0.7;  // thins the trail and glow next to a coloured logo, so that its edges stay distinct

vec3 with_own(vec3 color, vec4 own) {
    return OWN_COLORS ? mix(color, own.rgb, own.a) : color;
}

// Where a logo's colour matches the ground, such as black on black, its trail and glow use the look's colours instead.
vec4 where_visible(vec4 own, Look look) {
    float seen = TRANSPARENT ? 1.0 : smoothstep(0.12, 0.3, distance(own.rgb, look.ground));
    return vec4(own.rgb, own.a * seen);
}

void main() {
    vec2 pixel = (gl_FragCoord.xy + first_cell) * cell;
    vec2 glow_place = place_of(pixel, word_from_frame) - shifts.zw;
    Look look = look_of(look_texels);
    TrailLook trail = trail_look_of(trail_look_texels);

    vec4 sum = SUM_RANGE * grid_at(sums, pixel, sums_from_pixel);
    vec2 glows = mask_at(soft_masks, glow_place, soft_size).rg;
    vec4 own_trail = vec4(0.0), own_glow = vec4(0.0);
    if (OWN_COLORS) {
        vec4 colors = grid_at(color_sums, pixel, color_sums_from_pixel);
        vec4 glow_colors = mask_at(soft_colors, glow_place, soft_size);
        own_trail = where_visible(own_color(colors, sum.w, sum.x), look);
        own_glow = where_visible(own_color(glow_colors, glow_colors.a, glows.r), look);
    }

    float coverage = 1.0 - exp(-sum.x * trail.density);
    vec3 u = clamp(sum.y / max(sum.x, 1e-4) + fringe * vec3(1.0, 0.0, -1.0), 0.0, 1.0);
    vec3 ramp = srgb_from_hsl(
        trail.head.x + trail.change.x * u, trail.head.y + trail.change.y * u, trail.head.z + trail.change.z * u);
    float opacity = mix(trail.opacity, trail.own_opacity * (1.0 - OWN_CLEARANCE * glows.r), own_trail.a);
    float edge = EDGE_STRENGTH * trail.glow * sum.z * sum.z;
    float glow = trail.glow * (1.0 - OWN_CLEARANCE * own_glow.a);

    vec4 color = ground_with_pool(look, pixel, shifts.xy);
    color = apply_color(color, with_own(ramp, own_trail), coverage * opacity, look);
    color = apply_color(color, with_own(trail.halo, own_trail), min(edge * opacity, 1.0), look);
    color.rgb *= vignette(look, pixel);
    color = apply_color(color, with_own(trail.bleed, own_glow), glows.r * BLEED_WEIGHT * glow, look);
    color = apply_color(color, with_own(trail.halo, own_glow), glows.g * HALO_WEIGHT * glow, look);

    float washed = washed_at(pixel, wash.x);
    color = TRANSPARENT ? without_ground(color, look) : vec4(clamp(color.rgb, 0.0, 1.0), coverage);
    result = color * mix(1.0 - washed, washed, wash.y);
}
