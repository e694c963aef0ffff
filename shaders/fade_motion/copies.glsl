// Defines the trail: where each copy of the word lies. Copy k runs from 1 to `copy_count`, and u from 0 to 1.
#include "pose.glsl"

uniform float copy_count, copy_step, turbulence;  // lengths are in frame heights
uniform float recession;                          // the depth in focal lengths, for each frame height travelled
uniform float pull, trail_scale;
uniform vec2 direction, spread, shake_phases;

const vec2 SHAKE_RADIANS_PER_COPY = vec2(0.105, 0.037);
const float PULL_FALLOFF = 5.0;

struct Copy {
    vec2 centre, scale;
};

// `shake` is 1, or 0 for the middle of the range through which the copy shakes.
Copy copy_at(float k, Pose pose, float shake) {
    float u = min(k / copy_count, 1.0), travelled = k * copy_step * pose.reel;
    vec2 phases = k * SHAKE_RADIANS_PER_COPY + shake_phases, sines = sin(phases), cosines = cos(phases);
    vec2 centre = travelled * direction + shake * turbulence * u * u * vec2(sines.x * sines.y, cosines.x * cosines.y / 3.0);

    // The pointer pulls only across the trail. Along the trail, it would pile the copies into a hard end.
    vec2 to_pointer = pose.pointer - centre, across = vec2(-direction.y, direction.x);
    float strength = pose.presence * pull * u * u / (1.0 + PULL_FALLOFF * dot(to_pointer, to_pointer));
    centre += strength * dot(to_pointer, across) * across;

    return Copy(centre * trail_scale, (1.0 + spread * u) / (1.0 + recession * travelled));
}
