// The built-in relief: a bead-and-reel frame, a laurel wreath, a rope, a flower of three whorls and a seeded button.
// Lengths and heights are in radii. Pieces repeat round the centre, so a place looks only at the few nearest to it.
#include "sheet.glsl"
#include "carving.glsl"
#include "grain.glsl"

uniform float top;
out float result;

const float FULL_HEIGHT = 0.1;
const float PLATE = 0.012;
const float BEADS = 44.0, SPRIGS = 20.0, TWISTS = 72.0, PETALS = 8.0;
const float BEAD_RADIUS = 0.893, WREATH_RADIUS = 0.672, ROPE_RADIUS = 0.508;

// Four numbers from -1 to 1 for each piece: no carver cuts two alike.
vec4 quirks(float piece, float pieces, int kind) {
    return 2.0 * units_from_hash(hash(ivec2(mod(piece, pieces) + 0.5, kind))) - 1.0;
}

float frame(float radius, float turn) {
    float rim = 0.036 + half_round(radius - 0.972, 0.021);
    float steps = max(0.024 + band(radius, 0.94, 0.996), 0.026 + band(radius, 0.812, 0.846));
    float fillet = 0.03 + half_round(radius - 0.829, 0.011);
    float along = (fract(turn * BEADS) - 0.5) * TAU * BEAD_RADIUS / BEADS, across = radius - BEAD_RADIUS;
    float bead = 0.024 + half_round(length(vec2(along * 0.93, across)), 0.039);
    float reel = 0.018 + half_round(length(vec2((abs(along) - 0.0545) * 2.9, across)), 0.028);
    return joined(joined(max(rim, fillet), steps), joined(bead, reel));
}

// From its stalk at the origin to its tip along x. The tip lifts, to lie on the next leaves.
float laurel_leaf(vec2 place, vec2 size, float curl, vec4 quirk) {
    float u = place.x / size.x;
    place.y -= (curl + 0.03 * quirk.x) * size.x * u * u;
    vec2 width = blade_width(u, 0.95, 0.95);
    float aside = folded(place.y, 0.001), out_part = min(aside / (size.y * max(width.x, 0.15)), 1.2);
    u = clamp(u, 0.0, 1.0);
    float spine = 0.044 * u + 0.018 * sin(2.9 * u);
    float halves = width.x * 0.013 * sin(2.1 * out_part) + 0.1 * quirk.y * place.y;
    float midrib = 0.0042 * (1.0 - 0.7 * u) * bell(place.y / (0.0042 - 0.002 * u));
    float phase = (place.x - 1.9 * aside + 9.0 * aside * aside) / 0.036 + 0.25 * sign(place.y) + quirk.z;
    float veins = 0.0022 * (reeds(phase) - 0.7) * smoothstep(0.002, 0.012, aside) * (1.0 - 0.5 * out_part);
    return spine + halves + midrib + veins - arris(inside_blade(place, size, width));
}

float wreath(float radius, float turn) {
    const float PITCH = TAU * WREATH_RADIUS / SPRIGS;
    float height = -1.0, across = radius - WREATH_RADIUS;
    for (int back = 0; back < 6; back++) {
        float sprig = floor(turn * SPRIGS + 0.1) - float(back / 3);
        float side = float(back % 3) - 1.0;
        vec4 quirk = quirks(sprig, SPRIGS, back % 3);
        // The middle leaf starts half a pitch on, and rides over the pair.
        vec2 place = vec2((turn * SPRIGS - sprig - 0.45 * (1.0 - abs(side))) * PITCH, across - 0.008 * side);
        vec2 size = vec2(0.285 + 0.008 * quirk.w, 0.043 + 0.003 * side);
        float leaf = laurel_leaf(turned(place, side * 0.5), size, -0.13 * side, quirk);
        height = joined(height, leaf + mix(0.022, 0.004, abs(side)));
    }
    vec2 place = vec2((fract(turn * SPRIGS - 0.0) - 0.5) * PITCH, abs(across) - 0.108);
    return joined(height, 0.016 + half_round(length(place), 0.017));
}

float rope(float radius, float turn) {
    float across = radius - ROPE_RADIUS;
    return 0.012 + half_round(across, 0.017) + 0.007 * reeds(turn * TWISTS + across * 42.0);
}

// The outer whorl: an acanthus leaf, whose lobes are the ends of flutes that fan out from the stalk.
float acanthus(vec2 place, vec4 quirk) {
    const vec2 SIZE = vec2(0.475, 0.15);
    float u = place.x / SIZE.x, aside = folded(place.y, 0.002);
    vec2 width = blade_width(u, 2.3, 0.8);
    float phase = (SIZE.x - place.x + 2.6 * sqrt(aside * 0.11 + 0.0002) - 0.03) / 0.062;
    float flute = reeds(phase);
    float inside = inside_blade(place, SIZE, width) + 0.016 * (flute - 0.8);
    u = clamp(u, 0.0, 1.0);
    float spine = 0.034 + 0.02 * smoothstep(0.55, 1.0, u) + 0.03 * quirk.x * place.y;
    float midrib = 0.008 * bell(place.y / (0.013 - 0.008 * u));
    return spine + midrib + 0.009 * (flute - 0.5) * smoothstep(0.0, 0.03, aside) - 0.06 * aside - arris(inside);
}

// The middle whorl: two swelling halves and a crease, drawn out to a point.
float pointed_petal(vec2 place, vec4 quirk) {
    const vec2 SIZE = vec2(0.385, 0.098);
    float u = place.x / SIZE.x;
    vec2 width = blade_width(u, 1.55, 0.9);
    float part = clamp(place.y / (SIZE.y * max(width.x, 0.1)), -1.2, 1.2);
    u = clamp(u, 0.0, 1.0);
    float spine = 0.05 + 0.022 * smoothstep(0.3, 0.75, u) + 0.04 * quirk.x * place.y;
    float swell = width.x * (0.02 * (1.0 - part * part) - 0.011 * exp(-folded(place.y, 0.002) / 0.014));
    float veins = 0.0016 * width.x * reeds(part * 4.0);
    return spine + swell + veins - arris(inside_blade(place, SIZE, width));
}

// The inner whorl: a cup with a rolled lip.
float cupped_petal(vec2 place, vec4 quirk) {
    const vec2 SIZE = vec2(0.232, 0.074);
    float u = place.x / SIZE.x;
    vec2 width = blade_width(u, 2.1, 0.6);
    float inside = inside_blade(place, SIZE, width);
    float cup = 0.022 * bell((inside - 0.008) / 0.026) * smoothstep(0.25, 0.8, u);
    float veins = 0.002 * reeds(place.y / max(place.x, 0.05) * 7.0) * smoothstep(0.01, 0.03, inside);
    return 0.082 + cup + veins + (0.1 + 0.03 * quirk.x) * place.y - arris(inside - 0.003);
}

float flower(vec2 place, float turn) {
    float height = -1.0;
    for (int next = 0; next < 2; next++) {
        float piece = floor(turn * PETALS) + float(next), between = floor(turn * PETALS - 0.5) + float(next);
        vec2 along = turned(place, piece / PETALS * TAU), aslant = turned(place, (between + 0.5) / PETALS * TAU);
        height = joined(height, acanthus(along, quirks(piece, PETALS, 3)));
        height = joined(height, pointed_petal(aslant, quirks(between, PETALS, 4)));
        height = joined(height, cupped_petal(along, quirks(piece, PETALS, 5)));
    }
    return height;
}

// Seeds on two families of spirals, 13 one way and 13 the other, in a collar.
float button(float radius, float turn) {
    float spiral = 3.0 * log(radius + 0.012);
    float seeds = reeds(turn * 13.0 + spiral) * reeds(turn * 13.0 - spiral) * smoothstep(0.004, 0.05, radius);
    float dome = 0.085 + 0.6 * half_round(radius, 0.07) + 0.006 * seeds;
    return joined(dome, 0.092 + half_round(radius - 0.079, 0.011));
}

void main() {
    vec2 sheet_place = place_from_fragment(gl_FragCoord);
    vec2 place = 2.0 * vec2(-sheet_place.y, sheet_place.x);  // turns count clockwise from the top
    float radius = length(place), turn = atan(place.y, place.x) / TAU;
    float height = PLATE - arris(0.995 - radius);
    height = joined(height, frame(radius, turn));
    height = joined(height, wreath(radius, turn));
    height = joined(height, rope(radius, turn));
    height = joined(height, flower(place, turn));
    height = joined(height, button(radius, turn));
    result = with_grain(top * joined(height, 0.0) / FULL_HEIGHT, sheet_place);
}
