// Bakes the form map or the HORIZONS map, so that a frame reads two texels per pixel instead of a hundred.
#include "maps.glsl"

out vec4 result;

void main() {
    vec2 place = place_from_fragment(gl_FragCoord);
    result = HORIZONS ? vec4(horizons_at(place), 0.0) : form_at(place);
}
