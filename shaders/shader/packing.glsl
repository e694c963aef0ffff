// The packing functions of GLSL ES 3.00, which the desktop has only from 4.20. The first component goes in the low 16 bits.
uint lightrender_join_halves(uvec2 halves) {
    return (halves.x & 0xffffu) | (halves.y << 16);
}

uvec2 lightrender_split_halves(uint bits) {
    return uvec2(bits & 0xffffu, bits >> 16);
}

uint lightrender_packUnorm2x16(vec2 v) {
    return lightrender_join_halves(uvec2(round(clamp(v, 0.0, 1.0) * 65535.0)));
}

vec2 lightrender_unpackUnorm2x16(uint bits) {
    return vec2(lightrender_split_halves(bits)) / 65535.0;
}

uint lightrender_packSnorm2x16(vec2 v) {
    return lightrender_join_halves(uvec2(ivec2(round(clamp(v, -1.0, 1.0) * 32767.0))));
}

vec2 lightrender_unpackSnorm2x16(uint bits) {
    return max(vec2(ivec2(lightrender_split_halves(bits) << 16) >> 16) / 32767.0, -1.0);
}

// IEEE 754 half precision: a sign, 5 bits of exponent with a bias of 15, and 10 of fraction. Ties round to even.
uint lightrender_half_from_float(float v) {
    uint bits = floatBitsToUint(v), size = bits & 0x7fffffffu;
    uint small = uint(roundEven(min(abs(v), 1.0) * 16777216.0));  // subnormals, under 2^-14, have steps of 2^-24
    uint normal = min((size - (112u << 23) + 0xfffu + ((size >> 13) & 1u)) >> 13, 0x7c00u);
    return ((bits >> 16) & 0x8000u) | (size > 0x7f800000u ? 0x7e00u : size < (113u << 23) ? small : normal);
}

float lightrender_float_from_half(uint bits) {
    uint size = bits & 0x7fffu;
    uint small = floatBitsToUint(float(size) / 16777216.0);
    uint normal = (size << 13) + ((size < 0x7c00u ? 112u : 224u) << 23);
    return uintBitsToFloat(((bits & 0x8000u) << 16) | (size < 0x400u ? small : normal));
}

uint lightrender_packHalf2x16(vec2 v) {
    return lightrender_join_halves(uvec2(lightrender_half_from_float(v.x), lightrender_half_from_float(v.y)));
}

vec2 lightrender_unpackHalf2x16(uint bits) {
    return vec2(lightrender_float_from_half(bits & 0xffffu), lightrender_float_from_half(bits >> 16));
}
