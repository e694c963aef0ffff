// Bakes the horizon map, for pack.frag.
#include "maps.glsl"

uniform vec2 to_light;
out vec4 result;

void main() {
    result = vec4(horizons_at(place_from_fragment(gl_FragCoord), to_light), 0.0);
}
