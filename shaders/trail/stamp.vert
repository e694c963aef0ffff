// Places a quad for each soft stamp that is alive: first the segments of the pointer's stroke, then the taps, and then
// the points of the ghost's two wanderers. A quad with nothing to draw collapses.
#include "strokes.glsl"

uniform sampler2D stroke_limit;  // from limit.frag
uniform int segment_count, tap_quads;
uniform float rate, brush, strength, wanderer_weight;
uniform float cell_size;
uniform vec2 grid_extent;

out vec2 offset;  // along and across the stamp, in its radii
flat out float half_length;
flat out vec2 opacities;  // the stamp's opacity, and that times the remaining fraction of its life

const float TAP_POINTS = 6.0;  // a tap weighs as much as this many points
const float REACH = 3.0;  // in radii. The stamp has fallen to a ten-thousandth there
const float MIN_HALF_LENGTH = 0.05;  // stamp.frag divides by the length. A segment this short is as good as round

struct Stamp {
    vec2 centre, movement;
    float age, points;
};

// A tick's points are spread evenly along its movement, so that a flick leaves an unbroken stroke with any brush.
Stamp segment(int index) {
    int age = index / SAMPLES_PER_TICK;
    vec2 movement = movement_to(index);
    float travelled = distance_in_tick(age);
    float kept = clamp(texelFetch(stroke_limit, ivec2(0), 0).r - float(age), 0.0, 1.0);
    float points = kept * points_along(travelled) * length(movement) / max(travelled, 1e-9);
    return Stamp(place_of(visitor_sample(index).xy) - 0.5 * movement, movement, float(age), points);
}

Stamp tap(int index) {
    vec3 event = recent_tap(index);
    // The margin keeps a tap that falls exactly on a tick from being counted one tick late.
    return Stamp(place_of(event.yz), vec2(0.0), floor(event.x * rate + 1e-3), TAP_POINTS);
}

Stamp wanderer(int index) {
    vec4 both = wanderer_samples(index / 2 * SAMPLES_PER_TICK);
    return Stamp(place_of(index % 2 == 0 ? both.xy : both.zw), vec2(0.0), float(index / 2), wanderer_weight);
}

Stamp stamp_at(int index) {
    if (index < segment_count) return segment(index);
    if (index < segment_count + tap_quads) return tap(index - segment_count);
    return wanderer(index - segment_count - tap_quads);
}

void main() {
    Stamp stamp = stamp_at(gl_VertexID / 6);
    float remaining = max(1.0 - stamp.age / life_ticks, 0.0);
    float nominal = brush * (0.8 + 0.5 * sin(3.1415927 * remaining));
    // step.frag enlarges the grid with a B-spline, which widens every stamp, so it is drawn narrower and stronger here.
    float cell_area = cell_size * cell_size;
    float radius = sqrt(max(nominal * nominal - 2.0 / 3.0 * cell_area, 0.5 * cell_area));
    float opacity = strength * stamp.points * remaining * remaining * (nominal * nominal) / (radius * radius);
    opacities = opacity * vec2(1.0, remaining);

    float moved = length(stamp.movement);
    half_length = max(0.5 * moved / radius, MIN_HALF_LENGTH);
    int corner = gl_VertexID % 3 + gl_VertexID / 3 % 2;
    offset = (2.0 * vec2(corner % 2, corner / 2) - 1.0) * vec2(half_length + REACH, REACH);
    vec2 along = moved > 0.0 ? stamp.movement / moved : vec2(1.0, 0.0);
    vec2 place = stamp.centre + radius * (offset.x * along + offset.y * vec2(-along.y, along.x));
    gl_Position = vec4(opacity > 0.0 ? 2.0 * place / grid_extent : vec2(0.0), 0.0, 1.0);
}
