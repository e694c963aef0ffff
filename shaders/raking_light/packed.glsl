// Reads the form and horizon maps from one texture that holds eight half floats per texel, and filters them itself.
// On a software renderer, this takes half as long as two filtered reads.
#include "sheet.glsl"

uniform usampler2D packed_maps;  // its size is `target_size`

const float HALF_BIAS = 5.192296858534828e33;  // 2^112: the exponents of a half and of a float are that far apart

// Decodes the half floats in the upper 16 bits, divided by HALF_BIAS. The shift keeps the sign, and the mask clears its copies.
vec4 upper_halves(uvec4 words) {
    return uintBitsToFloat(uvec4(ivec4(words) >> 3) & 0x8fffe000u);
}

uvec4 words_at(vec2 texel_centre) {
    return textureLod(packed_maps, texel_centre * (1.0 / target_size), 0.0);
}

// Whether one of four corners is on the right, and whether it is below.
bvec2 is_far(int corner) {
    return bvec2(corner & 1, corner >> 1);
}

void read_packed(vec2 place, out vec4 form, out vec3 horizon) {
    vec2 texel = place * (target_size / sheet_size) + (0.5 * target_size - 0.5);
    vec2 past = fract(texel), first = floor(texel) + 0.5;
    // Read all four before using any, so that a CPU waits for memory only once.
    uvec4 words[4];
    for (int corner = 0; corner < 4; corner++) words[corner] = words_at(mix(first, first + 1.0, is_far(corner)));

    form = vec4(0.0);
    horizon = vec3(0.0);
    for (int corner = 0; corner < 4; corner++) {
        vec2 shares = mix(1.0 - past, past, is_far(corner));
        float weight = HALF_BIAS * shares.x * shares.y;
        form += weight * upper_halves(words[corner] << 16);
        horizon += weight * upper_halves(words[corner]).rgb;
    }
}
