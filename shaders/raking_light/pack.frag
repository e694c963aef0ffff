// Writes the texture that packed.glsl reads.
#include "packed.glsl"

uniform sampler2D forms, horizons;
out uvec4 result;

// The reverse of upper_halves. The values are half floats already, so nothing is rounded.
uvec4 as_upper_halves(vec4 values) {
    uvec4 bits = floatBitsToUint(values * (1.0 / HALF_BIAS));
    return (bits & 0x80000000u) | ((bits << 3) & 0x7fff0000u);
}

void main() {
    vec2 stored = floor(gl_FragCoord.xy);
    ivec2 texel = ivec2(stored.x / ROWS_PER_GROUP, stored.y * ROWS_PER_GROUP + mod(stored.x, ROWS_PER_GROUP));
    uvec4 form = as_upper_halves(texelFetch(forms, texel, 0));
    uvec4 horizon = as_upper_halves(texelFetch(horizons, texel, 0));
    result = horizon | (form >> 16);
}
