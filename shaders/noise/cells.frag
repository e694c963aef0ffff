// Sums the rows across the tile, at the four corners of each cell, and packs them as lib/noise.glsl reads them.
#include "noise/waves.glsl"

uniform usampler2D rows;
out uvec4 result;

uint packed_corner(vec4 sum) {
    uvec2 levels = uvec2(clamp(sum.xz / 8.0 + 0.5, 0.0, 1.0) * 65535.0 + 0.5);
    return levels.x | levels.y << 16;
}

void main() {
    ivec2 own = ivec2(gl_FragCoord.xy);
    vec2 left = phase_at(own.x), right = phase_at(own.x + 1);
    mat4 sums = mat4(0.0);
    // Horner's rule, in which each corner's phase is the variable.
    for (int cycles = textureSize(rows, 0).x - 1; cycles >= 0; cycles--) {
        vec4 top = uintBitsToFloat(texelFetch(rows, ivec2(cycles, own.y), 0));
        vec4 bottom = uintBitsToFloat(texelFetch(rows, ivec2(cycles, (own.y + 1) & (TEXELS - 1)), 0));
        sums[0] = times_phase(sums[0], left) + top;
        sums[1] = times_phase(sums[1], right) + top;
        sums[2] = times_phase(sums[2], left) + bottom;
        sums[3] = times_phase(sums[3], right) + bottom;
    }
    result = uvec4(packed_corner(sums[0]), packed_corner(sums[1]), packed_corner(sums[2]), packed_corner(sums[3]));
}
