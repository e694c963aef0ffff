// Draws the memory strip. In row 0, each slot holds the seconds since a front last crossed it. In row 1, each texel
// holds the places of the fronts that are on the card, with NO_FRONT for the unused components.
#include "lib/fronts.glsl"

uniform float oldest_seconds;  // the age of a slot that was crossed longer ago than this, or never
out vec4 result;

const float NO_FRONT = 1000.0;

void main() {
    float place = gl_FragCoord.x / float(SLOTS), age = oldest_seconds;
    vec4 places = vec4(NO_FRONT);
    Crossing crossing;
    for (int index = 0; read_crossing(index, crossing); index++) {
        if (distance_behind(crossing, place) >= 0.0) age = min(age, age_at(crossing, place));
        if (is_on_card(crossing)) places = vec4(place_of(crossing), places.xyz);
    }
    result = gl_FragCoord.y < 1.0 ? vec4(age) : places;
}
