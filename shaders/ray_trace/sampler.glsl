// A low-discrepancy sampler: pairs of numbers that cover the unit square much more evenly than random ones, for a few
// multiplications per pair. Every pair of a path is a point of the same lattice sequence, shuffled differently so that
// the pairs are independent (Burley, 2020). Neighbouring pixels use neighbouring parts of the sequence, which turns the
// remaining noise into fine grain that averages out quickly (Ahmed and Wonka, 2020).
#include "lib/hash.glsl"

const float PI = 3.14159265;
// Found by search: for every count that is a power of two, the points of the lattice with the generator (1, LATTICE)
// are at least 0.7 / sqrt(count) apart.
const uint LATTICE = 0xf3204613u;
const int BLOCK_BITS = 5;  // each block of 32 x 32 pixels shares one sequence

struct Sampler { uint reversed_index, key; };

uint reversed(uint x) {
    x = (x & 0x55555555u) << 1 | (x >> 1 & 0x55555555u);
    x = (x & 0x33333333u) << 2 | (x >> 2 & 0x33333333u);
    x = (x & 0x0f0f0f0fu) << 4 | (x >> 4 & 0x0f0f0f0fu);
    x = (x & 0x00ff00ffu) << 8 | (x >> 8 & 0x00ff00ffu);
    return x << 16 | x >> 16;
}

// The index of a pixel along the Z-order curve through its block.
uint rank_in_block(ivec2 pixel) {
    uvec2 bits = uvec2(pixel & ((1 << BLOCK_BITS) - 1));
    bits = (bits | bits << 4) & 0x0f0fu;
    bits = (bits | bits << 2) & 0x3333u;
    bits = (bits | bits << 1) & 0x5555u;
    return bits.x | bits.y << 1;
}

// Both numbers run from -1 to 1. To get 0 to 1, use abs(): that keeps the integrand periodic, which suits a lattice.
vec2 next_pair(inout Sampler sampler) {
    uint key = sampler.key = hash(sampler.key + 0x9e3779b9u);
    // Each bit depends only on lower bits, so aligned runs of the sequence stay together. The constants are Vegdahl's.
    uint x = sampler.reversed_index;
    x ^= x * 0x3d20adeau;
    x = (x + key) * (key >> 16 | 1u);
    x ^= x * 0x05526c56u;
    x ^= x * 0x53a22864u;
    return vec2(ivec2(x, x * LATTICE)) / 2147483648.0;
}

// The cosine and sine of `half_turns` times pi, for `half_turns` from -1 to 1. A short polynomial for the sine of half
// the angle is cheaper than sin and cos.
vec2 on_circle(float half_turns) {
    float square = half_turns * half_turns;
    float sine = half_turns * (1.570791 + square * (-0.645893 + square * (0.079434 - square * 0.004333)));
    return vec2(1.0 - 2.0 * sine * sine, 2.0 * sine * sqrt(max(1.0 - sine * sine, 0.0)));
}

// Rotates `local` so that its z axis lies along `axis`, using the orthonormal basis of Duff et al., 2017.
vec3 around(vec3 axis, vec3 local) {
    float side = axis.z < 0.0 ? -1.0 : 1.0;
    float a = -1.0 / (side + axis.z), b = axis.x * axis.y * a;
    return local.x * vec3(1.0 + side * axis.x * axis.x * a, side * b, -side * axis.x)
         + local.y * vec3(b, side + axis.y * axis.y * a, -axis.y) + local.z * axis;
}
