// The built-in relief: a bead-and-reel frame, a laurel wreath, a rope, a flower of three whorls and a seeded button.
// Lengths and heights are in radii, and the bare numbers are the carving's proportions, chosen by eye.
// Pieces repeat around the centre, so each point evaluates only the few that are nearest to it.
#include "sheet.glsl"
#include "carving.glsl"
#include "grain.glsl"

uniform float top;
out float result;

const float FULL_HEIGHT = 0.1;
const float PLATE = 0.006;
const float BEADS = 44.0, SPRIGS = 20.0, TWISTS = 72.0, PETALS = 8.0;
const float BEAD_RADIUS = 0.888, WREATH_RADIUS = 0.674, ROPE_RADIUS = 0.508;

// Further out than these, the wreath and the flower lie far below the plate.
const float WREATH_REACH = 0.2, FLOWER_REACH = 0.56;

// A software renderer runs both sides of an `if`, but leaves a loop once no pixel needs it.
int iterations_if(bool is_near, int turns) {
    return is_near ? turns : 0;
}

// Four random numbers from -1 to 1 for each piece, so that no two pieces are exactly alike.
vec4 variation_of(float piece, float pieces, int kind) {
    return 2.0 * units_from_hash(hash(ivec2(mod(piece, pieces) + 0.5, kind))) - 1.0;
}

float frame(float radius, float turn) {
    float rim = 0.022 + half_round(radius - 0.953, 0.016);
    float cove = 0.007 + 0.016 * square(clamp((0.993 - radius) / 0.026, 0.0, 1.0)) + band(radius, 0.935, 0.998);
    float steps = max(cove, 0.016 + band(radius, 0.812, 0.842));
    float fillet = 0.017 + half_round(radius - 0.827, 0.01);
    float along = (fract(turn * BEADS) - 0.5) * TAU * BEAD_RADIUS / BEADS, across = radius - BEAD_RADIUS;
    float bead = 0.014 + half_round(length(vec2(along * 0.93, across)), 0.038);
    float reel = 0.008 + half_round(length(vec2((abs(along) - 0.0545) * 2.5, across)), 0.028);
    return joined(joined(max(rim, fillet), steps), joined(bead, reel));
}

// A leaf with its stalk at the origin and its tip along x. The tip lifts, to lie on the next leaves.
float laurel_leaf(vec2 place, vec2 size, float curl, vec4 variation) {
    float u = clamp(place.x / size.x, 0.0, 1.1);
    place.y -= size.x * u * u * (curl + 0.025 * variation.x + 0.03 * sin(5.0 * u + variation.z));
    // Narrow the leaf towards its tip.
    float inside = inside_blade(place, size) - 0.005 * bell((u - 0.85) / 0.25);
    float aside = folded(place.y, 0.001), across = across_blade(place, inside), body = sin(0.45 * TAU * u);
    float spine = 0.034 * u + 0.018 * body;
    float halves = 0.012 * body * sin(2.3 * across) + 0.1 * variation.y * place.y;
    float midrib = 0.004 * (1.0 - 0.8 * u) * bell(place.y / (0.0044 - 0.002 * u));
    float phase = (place.x - 0.9 * aside - 22.0 * aside * aside) / 0.036 + 0.25 * sign(place.y) + variation.z;
    float veins = 0.0022 * (reeds(phase) - 0.7) * smoothstep(0.002, 0.01, aside) * smoothstep(0.0, 0.02, inside);
    return spine + halves + midrib + veins - edge_drop(inside);
}

// Sprigs of three leaves and two berries. A leaf is longer than the pitch, so the sprig behind reaches here too.
float wreath(float radius, float turn) {
    const float PITCH = TAU * WREATH_RADIUS / SPRIGS;
    float height = -1.0, across = radius - WREATH_RADIUS;
    for (int back = 0; back < iterations_if(abs(across) < WREATH_REACH, 6); back++) {
        float sprig = floor(turn * SPRIGS + 0.1) - float(back / 3);
        float side = float(back % 3) - 1.0;
        vec4 variation = variation_of(sprig, SPRIGS, back % 3);
        // The middle leaf starts half a pitch on, and rides over the pair.
        vec2 place = vec2((turn * SPRIGS - sprig - 0.45 * (1.0 - abs(side))) * PITCH, across - 0.008 * side);
        vec2 size = vec2(0.288 + 0.006 * variation.w, 0.043 + 0.003 * side);
        float leaf = laurel_leaf(turned(place, side * 0.52), size, -0.15 * side, variation);
        height = joined(height, leaf + mix(0.016, -0.004, abs(side)));
    }
    vec2 berry = vec2((fract(turn * SPRIGS + 0.02) - 0.5) * TAU * radius / SPRIGS, abs(across) - 0.117);
    return joined(height, 0.034 + half_round(length(berry), 0.016));
}

float rope(float radius, float turn) {
    float across = radius - ROPE_RADIUS;
    return 0.012 + half_round(across, 0.0135 + 0.007 * reeds(turn * TWISTS + across * 30.0));
}

// The outer whorl: a palmette, whose creased lobes fan out from a stalk under the other petals.
float palmette(vec2 place, vec4 variation) {
    const vec4 ANGLES = vec4(0.0, 0.3, 0.56, 0.8), LENGTHS = vec4(0.283, 0.258, 0.232, 0.2);
    vec2 from_stalk = vec2(place.x - 0.195, abs(place.y));
    float height = -1.0;
    for (int lobe = 0; lobe < 4; lobe++) {
        vec2 own = turned(from_stalk, ANGLES[lobe] * (0.62 + 1.7 * length(from_stalk)));
        float inside = inside_blade(own - vec2(LENGTHS[lobe] - 0.25, 0.0), vec2(0.25, 0.034));
        float lift = 0.014 * smoothstep(0.08, 0.28, own.x) - 0.0055 * float(lobe);
        float swell = 0.012 * sin(clamp(inside / 0.02, 0.0, 1.6));
        float crease = 0.008 * smoothstep(0.0, 0.03, inside) * exp(-folded(own.y, 0.0015) / 0.007);
        height = joined(height, lift + swell - crease - edge_drop(inside + 0.002));
    }
    return 0.026 + height + 0.03 * variation.x * place.y;
}

// The middle whorl: two swelling halves and a crease, drawn out to a point.
float pointed_petal(vec2 place, vec4 variation) {
    place.y += 0.012 * variation.y * smoothstep(0.2, 0.45, place.x);
    float inside = inside_blade(place - vec2(0.06, 0.0), vec2(0.335, 0.096)) - 0.01 * bell((place.x - 0.365) / 0.05);
    float across = across_blade(place, inside), body = 1.0 - smoothstep(0.26, 0.42, place.x);
    float spine = 0.036 + 0.018 * smoothstep(0.12, 0.3, place.x) + 0.04 * variation.x * place.y;
    float swell = body * (0.022 * (1.0 - across * across) - 0.012 * exp(-folded(place.y, 0.002) / 0.014));
    float veins = 0.0014 * body * reeds(across * 4.0);
    return spine + swell + veins - edge_drop(inside);
}

// The inner whorl: a cup with a rolled lip. Each lies on its neighbour, as in a bud that has just opened.
float cupped_petal(vec2 place, vec4 variation) {
    float along = clamp(place.x + 0.35 * abs(place.y), 0.0, 0.166);
    float inside = 0.068 * along / 0.166 - length(place - vec2(along, 0.0));
    float cup = 0.021 * bell((inside - 0.008) / 0.024) * smoothstep(0.06, 0.19, place.x);
    float veins = 0.0022 * reeds(place.y / max(place.x, 0.05) * 7.0) * smoothstep(0.012, 0.04, inside);
    return 0.066 + cup + veins + (0.12 + 0.03 * variation.x) * place.y - edge_drop(inside - 0.002);
}

// Eight petals of each kind, and a pearl beyond each pointed petal.
float flower(vec2 place, float turn) {
    float height = -1.0;
    for (int next = 0; next < iterations_if(length(place) < FLOWER_REACH, 2); next++) {
        float piece = floor(turn * PETALS) + float(next), between = floor(turn * PETALS - 0.5) + float(next);
        vec2 along = turned(place, piece / PETALS * TAU), aslant = turned(place, (between + 0.5) / PETALS * TAU);
        height = joined(height, palmette(along, variation_of(piece, PETALS, 3)));
        height = joined(height, pointed_petal(aslant, variation_of(between, PETALS, 4)));
        height = joined(height, 0.012 + half_round(length(aslant - vec2(0.443, 0.0)), 0.017));
        height = joined(height, cupped_petal(along, variation_of(piece, PETALS, 5)));
    }
    return height;
}

// The central button: seeds on 13 clockwise and 13 anticlockwise spirals, inside a collar.
float button(float radius, float turn) {
    float spiral = 3.2 * log(radius + 0.02);
    float seeds = sqrt(reeds(turn * 13.0 + spiral) * reeds(turn * 13.0 - spiral) + 0.02) * smoothstep(0.004, 0.05, radius);
    float dome = 0.069 + 0.6 * half_round(radius, 0.07) + 0.006 * seeds;
    return joined(dome, 0.076 + half_round(radius - 0.079, 0.011));
}

void main() {
    vec2 sheet_place = place_from_fragment(gl_FragCoord);
    vec2 place = 2.0 * vec2(-sheet_place.y, sheet_place.x);  // turns count clockwise from the top
    float radius = length(place);
    float turn = radius > 0.0 ? atan(place.y, place.x) / TAU : 0.0;  // the very centre has no angle
    float height = PLATE - edge_drop(0.995 - radius);
    height = joined(height, frame(radius, turn));
    height = joined(height, wreath(radius, turn));
    height = joined(height, rope(radius, turn));
    height = joined(height, flower(place, turn));
    height = joined(height, button(radius, turn));
    result = with_grain(top * joined(height, 0.0) / FULL_HEIGHT, sheet_place);
}
