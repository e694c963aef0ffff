// Bakes the form map, and writes it together with the horizon map as the texture that packed.glsl reads.
#include "maps.glsl"
#include "packed.glsl"

uniform sampler2D horizons;
out uvec4 result;

// The reverse of upper_halves, rounded to the nearest half float.
uvec4 as_upper_halves(vec4 values) {
    uvec4 bits = floatBitsToUint(clamp(values, -6e4, 6e4) * (1.0 / HALF_BIAS));
    return (bits & 0x80000000u) | (((bits << 3) + 0x8000u) & 0x7fff0000u);
}

void main() {
    vec2 place = place_from_fragment(gl_FragCoord);
    result = as_upper_halves(sheet_at(horizons, place)) | (as_upper_halves(form_at(place)) >> 16);
}
