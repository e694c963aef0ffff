// The pointer's movement in each tick of the trail. Lengths are in short sides of the frame, measured from its centre.
// A tick's `age` is 0 for the tick that is being drawn, 1 for the tick before it, and so on.
#include "lib/input_history.glsl"

uniform vec2 extent;  // the frame's size
uniform float life_ticks;

const float POINTS_PER_WIDTH = 30.0;  // the number of points that the pointer adds while it moves by one frame width
const float ROUNDING_RAMP = 0.01;  // the fraction of a point over which a tick's count rises to the next whole number

vec2 place_of(vec2 fraction) {
    return (fraction - 0.5) * extent;
}

// The pointer's movement up to this sample from the previous one. Arriving, leaving and starting a lap draw nothing.
vec2 movement_to(int index) {
    vec4 from = visitor_sample(index + 1), to = visitor_sample(index);
    return from.z * to.z > 0.5 && !starts_lap(index) ? (to.xy - from.xy) * extent : vec2(0.0);
}

float distance_in_tick(int age) {
    float sum = 0.0;
    for (int part = 0; part < SAMPLES_PER_TICK; part++) sum += length(movement_to(age * SAMPLES_PER_TICK + part));
    return sum;
}

// Rounds up, but without a jump, so that a rounding error in a position cannot add a whole point.
float points_along(float travelled) {
    float points = POINTS_PER_WIDTH * travelled / extent.x;
    return floor(points) + min(fract(points) / ROUNDING_RAMP, 1.0);
}
