// Writes the age, in ticks, at which the pointer's stroke is cut off, because only its newest points count.
#include "strokes.glsl"

out float result;

const float MAX_POINTS = 200.0;

void main() {
    float points_left = MAX_POINTS;
    result = 0.0;
    for (int age = 0; float(age) < life_ticks && points_left > 0.0; age++) {
        float points = points_along(distance_in_tick(age));
        result += min(points_left / max(points, 1.0), 1.0);
        points_left -= points;
    }
}
