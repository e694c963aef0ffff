// Pairs of numbers that cover the square far more evenly than chance, at a few multiplications a pair.
// Every pair of a path is a point of one lattice sequence, taken in an order of its own, so that pairs are independent
// (Burley's shuffling, 2020). Neighbouring pixels take neighbouring stretches of the sequence, which turns the noise
// that is left into fine grain that averages out quickly (Ahmed and Wonka, 2020).
#include "lib/hash.glsl"

const float PI = 3.14159265;
// Found by search: at every power of two, the lattice (1, this) keeps its points 0.7 / sqrt(count) apart or more.
const uint LATTICE = 0xf3204613u;
const int BLOCK_BITS = 5;  // pixels share a sequence in squares of 32

struct Sampler { uint reversed_index, key; };

uint reversed(uint x) {
    x = (x & 0x55555555u) << 1 | (x >> 1 & 0x55555555u);
    x = (x & 0x33333333u) << 2 | (x >> 2 & 0x33333333u);
    x = (x & 0x0f0f0f0fu) << 4 | (x >> 4 & 0x0f0f0f0fu);
    x = (x & 0x00ff00ffu) << 8 | (x >> 8 & 0x00ff00ffu);
    return x << 16 | x >> 16;
}

// A pixel's place along the Z-order curve through its square.
uint rank_in_block(ivec2 pixel) {
    uvec2 bits = uvec2(pixel & ((1 << BLOCK_BITS) - 1));
    bits = (bits | bits << 4) & 0x0f0fu;
    bits = (bits | bits << 2) & 0x3333u;
    bits = (bits | bits << 1) & 0x5555u;
    return bits.x | bits.y << 1;
}

// Each from -1 to 1. Folding one with abs() suits a lattice better than shifting it, since the ends then meet.
vec2 next_pair(inout Sampler sampler) {
    uint key = sampler.key = hash(sampler.key + 0x9e3779b9u);
    // Each bit depends only on those below it, so stretches of the sequence stay whole. The constants are Vegdahl's.
    uint x = sampler.reversed_index;
    x ^= x * 0x3d20adeau;
    x = (x + key) * (key >> 16 | 1u);
    x ^= x * 0x05526c56u;
    x ^= x * 0x53a22864u;
    return vec2(ivec2(x, x * LATTICE)) / 2147483648.0;
}

// Cosine and sine of `half_turns` times pi, from -1 to 1. A short series for half the angle is cheaper than sin and cos.
vec2 on_circle(float half_turns) {
    float square = half_turns * half_turns;
    float sine = half_turns * (1.570791 + square * (-0.645893 + square * (0.079434 - square * 0.004333)));
    return vec2(1.0 - 2.0 * sine * sine, 2.0 * sine * sqrt(max(1.0 - sine * sine, 0.0)));
}

// Turns `local` so that its z lies along `axis`. The basis is that of Duff et al., 2017.
vec3 around(vec3 axis, vec3 local) {
    float side = axis.z < 0.0 ? -1.0 : 1.0;
    float a = -1.0 / (side + axis.z), b = axis.x * axis.y * a;
    return local.x * vec3(1.0 + side * axis.x * axis.x * a, side * b, -side * axis.x)
         + local.y * vec3(b, side + axis.y * axis.y * a, -axis.y) + local.z * axis;
}
