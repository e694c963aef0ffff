// Integer hashes. Unlike hashes built on sin(), they give the same bits on every driver.
uniform uint seed;

// The constants of Chris Wellons's "lowbias32".
uint hash(uint x) {
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

// Odd multipliers spread a cell's coordinates over all 32 bits, so one round of mixing is enough.
uint hash(ivec2 cell) {
    return hash(uint(cell.x) * 0x9e3779b1u + uint(cell.y) * 0x85ebca77u + seed * 0x27d4eb2fu);
}

uint hash(ivec3 cell) {
    return hash(uint(cell.x) * 0x9e3779b1u + uint(cell.y) * 0x85ebca77u + uint(cell.z) * 0xc2b2ae3du + seed * 0x27d4eb2fu);
}

// A number from 0 up to, but not including, 1.
float unit_from_hash(uint bits) {
    return float(int(bits >> 8)) / 16777216.0;
}

// Four independent numbers between 0 and 1, of 8 bits each.
vec4 units_from_hash(uint bits) {
    return (vec4(ivec4(uvec4(bits, bits >> 8, bits >> 16, bits >> 24) & 255u)) + 0.5) / 256.0;
}
