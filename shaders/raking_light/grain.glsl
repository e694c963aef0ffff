// The fine roughness of cast plaster. It is part of the relief's heights, so a poster shows more of it than a video.
#include "lib/hash.glsl"

uniform float grain, texels_per_side;

float bumps(vec2 place, int octave) {
    ivec2 cell = ivec2(floor(place));
    vec2 f = smoothstep(0.0, 1.0, fract(place));
    vec4 corners = vec4(
        unit_from_hash(hash(ivec3(cell, octave))), unit_from_hash(hash(ivec3(cell + ivec2(1, 0), octave))),
        unit_from_hash(hash(ivec3(cell + ivec2(0, 1), octave))), unit_from_hash(hash(ivec3(cell + 1, octave))));
    return mix(mix(corners.x, corners.y, f.x), mix(corners.z, corners.w, f.x), f.y) - 0.5;
}

float with_grain(float height, vec2 place) {
    float sum = 0.0, cells = 120.0;
    // Finer octaves are steeper. They are rotated so that their grids never line up, and stop at the texel size.
    for (int octave = 0; octave < 4 && cells < 0.4 * texels_per_side; octave++) {
        place = mat2(0.8, 0.6, -0.6, 0.8) * place;
        sum += bumps(place * cells, octave) * (1.0 + 0.4 * float(octave)) / cells;
        cells *= 2.6;
    }
    return height + grain * sum * smoothstep(0.03, 0.15, abs(height));
}
