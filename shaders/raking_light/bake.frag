// Stores the survey, so that a frame reads two texels for each pixel instead of a hundred.
#include "survey.glsl"

out vec4 result;

void main() {
    vec2 place = place_from_fragment(gl_FragCoord);
    result = HORIZONS ? vec4(surveyed_horizons(place), 0.0) : surveyed_form(place);
}
