// Composites a long exposure of a word: the ground, a pool of light, the trail, and the word in three layers.
// Positions are in frame heights from the word's centre, with y down. Colours are mixed sRGB-encoded, as in a 2D canvas.
// The file that includes this one supplies trail_at(). These constants leave out what a region or a scene does not need:
// WITH_TRAIL, WITH_WORD, WASHING (two looks are mixed), INKING (a look is ink), PAINTING (a look is paint or has a solid
// word), OWN_COLORS (a logo or emoji has colours of its own) and TRANSPARENT.
#include "lib/color.glsl"
#include "lib/finish.glsl"

struct Look {
    float ink, paint, solid;
    float density, opacity, own_opacity, glow, grain, pool_strength;
    vec3 head, change;
    vec3 bleed, halo, core, ground, pool, vignette;
};

uniform Look going, coming;  // see looks.py
uniform float wash;
uniform float fringe;
uniform float per_pool_radius;
uniform vec2 centre_pixel, pool_centre;
uniform mat3 word_from_frame;
uniform sampler2D soft_masks, soft_colors;  // bleed and halo
uniform sampler2D core_mask, core_colors;   // the word itself
uniform vec2 soft_size, soft_shift, core_size;
out vec4 result;

const float EDGE_STRENGTH = 0.5;
const float BLEED_WEIGHT = 0.16, HALO_WEIGHT = 0.32, CORE_WEIGHT = 0.95;
const float OWN_CLEARANCE = 0.7;  // thins the trail and glow next to a coloured logo, so that its edges stay distinct

// Sums over all the copies that cover a point.
struct Trail {
    vec4 sums;    // density, density times u, the leading edge, and the density that has colours of its own
    vec4 colors;  // those colours, premultiplied and weighted by nearness
};

Trail trail_at(vec2 place);

// The shapes at a pixel, which do not depend on the look. An own colour's alpha is how much it replaces the look's colour.
struct Shapes {
    float pool, vignette, grain;
    vec3 tint;
    float density, along, edge;
    float bleed, halo, core;
    vec4 own_trail, own_glow, own_core;
};

vec3 with_own(vec3 color, vec4 own) {
    return OWN_COLORS ? mix(color, own.rgb, own.a) : color;
}

// Where a logo's colour matches the ground, such as black on black, its trail and glow use the look's colours instead.
vec4 where_visible(vec4 own, Look look) {
    float seen = TRANSPARENT ? 1.0 : smoothstep(0.12, 0.3, distance(own.rgb, look.ground));
    return vec4(own.rgb, own.a * seen);
}

// Light adds `color`, ink multiplies by it, and paint covers with it. Only paint contributes to alpha.
vec4 apply_color(vec4 under, vec3 color, float amount, Look look) {
    vec3 change = INKING ? mix(color, under.rgb * (color - 1.0), look.ink) : color;
    if (!PAINTING) return vec4(under.rgb + amount * change, 0.0);
    return under + amount * (vec4(change, look.paint) - look.paint * under);
}

vec4 draw(Look look, Shapes shapes) {
    vec4 color = apply_color(vec4(look.ground, 0.0), look.pool, shapes.pool * look.pool_strength, look);
    float coverage = 0.0;
    if (WITH_TRAIL) {
        coverage = 1.0 - exp(-shapes.density * look.density);
        vec3 u = clamp(shapes.along + fringe * vec3(1.0, 0.0, -1.0), 0.0, 1.0);
        vec3 ramp = srgb_from_hsl(
            look.head.x + look.change.x * u, look.head.y + look.change.y * u, look.head.z + look.change.z * u);
        vec4 own = where_visible(shapes.own_trail, look);
        float own_opacity = look.own_opacity * (1.0 - OWN_CLEARANCE * shapes.bleed);
        float opacity = mix(PAINTING ? look.opacity : 1.0, own_opacity, own.a);
        float edge = EDGE_STRENGTH * look.glow * shapes.edge * shapes.edge;
        color = apply_color(color, with_own(ramp, own), coverage * opacity, look);
        color = apply_color(color, with_own(look.halo, own), min(edge * opacity, 1.0), look);
    }
    color.rgb *= mix(vec3(1.0), look.vignette, shapes.vignette);
    color.rgb += look.grain * (shapes.grain * mix(TRANSPARENT ? 0.0 : 0.25, 1.0, coverage) + shapes.tint);
    if (WITH_WORD) {
        float solid = max(PAINTING ? look.solid : 0.0, shapes.own_core.a);
        vec4 own = where_visible(shapes.own_glow, look);
        float glow = look.glow * (1.0 - OWN_CLEARANCE * own.a);
        color = apply_color(color, with_own(look.bleed, own), shapes.bleed * BLEED_WEIGHT * glow, look);
        color = apply_color(color, with_own(look.halo, own), shapes.halo * HALO_WEIGHT * glow, look);
        // The core is drawn over the rest. If it were added, it would clip to white and lose its tint and smooth edge.
        vec4 core = vec4(with_own(look.core, shapes.own_core), solid);
        color = mix(clamp(color, 0.0, 1.0), core, shapes.core * mix(CORE_WEIGHT, 1.0, solid));
    }
    if (!TRANSPARENT) return vec4(color.rgb, 1.0);

    // Without a ground, use the smallest alpha that gives the same picture over black, or for ink over white.
    vec3 mark = abs(clamp(color.rgb, 0.0, 1.0) - look.ink);
    float alpha = max(max(mark.r, mark.g), max(mark.b, color.a));
    return vec4(color.rgb - look.ink * (1.0 - alpha), alpha);
}

vec4 mask_at(sampler2D mask, vec2 place, vec2 size) {
    return textureLod(mask, place / size + 0.5, 0.0);
}

// Unpremultiplies `color`. Its alpha becomes the share of the coverage `whole` that has a colour of its own.
vec4 own_color(vec4 color, float own, float whole) {
    return clamp(vec4(color.rgb / max(color.a, 1e-9), own / max(whole, 1e-4)), 0.0, 1.0);
}

Shapes shapes_at(vec2 pixel) {
    vec2 in_frame = (pixel - centre_pixel) / frame_size.y;
    vec3 turned = word_from_frame * vec3(in_frame, 1.0);
    vec2 place = turned.xy / max(turned.z, 1e-3);

    Shapes shapes;
    float pool = max(1.0 - distance(in_frame, pool_centre) * per_pool_radius, 0.0);
    shapes.pool = pool * pool;
    shapes.vignette = smoothstep(0.16, 0.72, length(pixel / frame_size - 0.5));
    shapes.grain = pixel_noise().z - 0.5;
    // Video stores one chroma value per 2 x 2 pixels. A grey dither leaves chroma banded, which shows as coloured rings.
    vec2 chroma = units_from_hash(hash(ivec2(pixel / (2.0 * pixel_scale)) + 40000)).xy - 0.5;
    shapes.tint = TRANSPARENT ? vec3(0.0) : chroma.x * vec3(0.0, -0.085, 0.85) + chroma.y * vec3(0.72, -0.21, 0.0);

    shapes.own_trail = shapes.own_glow = shapes.own_core = vec4(0.0);
    shapes.bleed = shapes.core = 0.0;
    if (WITH_TRAIL) {
        Trail trail = trail_at(place);
        vec4 sums = max(trail.sums, 0.0);
        shapes.density = sums.x;
        shapes.along = sums.y / max(sums.x, 1e-4);
        shapes.edge = sums.z;
        if (OWN_COLORS) shapes.own_trail = own_color(trail.colors, sums.w, sums.x);
    }
    if (WITH_WORD) {
        vec2 soft = mask_at(soft_masks, place - soft_shift, soft_size).rg;
        shapes.bleed = soft.r;
        shapes.halo = soft.g;
        shapes.core = mask_at(core_mask, place, core_size).r;
    }
    if (WITH_WORD && OWN_COLORS) {
        vec4 glow = mask_at(soft_colors, place - soft_shift, soft_size);
        vec4 core = mask_at(core_colors, place, core_size);
        shapes.own_glow = own_color(glow, glow.a, shapes.bleed);
        shapes.own_core = own_color(core, core.a, shapes.core);
    }
    return shapes;
}

void main() {
    vec2 pixel = pixel_from_fragment(gl_FragCoord);
    Shapes shapes = shapes_at(pixel);
    vec4 color = draw(going, shapes);
    float solid = going.solid;
    if (WASHING) {
        // The wash is a wipe, because a plain fade from light to ink would pass through a grey that hides the word.
        float ahead = dot(pixel / frame_size, vec2(1.0 - FRONT_SLANT, FRONT_SLANT));
        float washed = smoothstep(0.0, FRONT_WIDTH, wash * (1.0 + FRONT_WIDTH) - ahead);
        color = mix(color, draw(coming, shapes), washed);
        solid = mix(solid, coming.solid, washed);
    }
    // Do not dither a solid word, whose colour must be exact.
    solid = max(PAINTING ? solid : 0.0, shapes.own_core.a);
    result = finish(color, 1.0 - solid * shapes.core);
}
