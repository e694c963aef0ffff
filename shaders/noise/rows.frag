// Sums the waves down the tile. The result has a row for each row of the tile, and a column for each frequency across it.
#include "noise/waves.glsl"

uniform sampler2D waves;  // the middle row has no cycles down the tile
out uvec4 result;         // the bits of floats, which keep their precision in every browser

void main() {
    ivec2 own = ivec2(gl_FragCoord.xy);
    int count = textureSize(waves, 0).y;
    vec4 sum = vec4(0.0);
    for (int row = 0; row < count; row++) {
        sum += times_phase(texelFetch(waves, ivec2(own.x, row), 0), phase_at(own.y * (row - count / 2 + TEXELS)));
    }
    result = floatBitsToUint(sum);
}
