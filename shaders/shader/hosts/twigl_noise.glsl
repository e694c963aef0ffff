// Simplex noise from -1 to 1, for twigl's geekest style. It has the same scale as the site's, but another pattern.
vec4 simplex_gradient(ivec4 corner) {
    uvec4 spread = uvec4(corner) * uvec4(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du, 0x27d4eb2fu);
    uint bits = spread.x + spread.y + spread.z + spread.w + 1u;
    bits = (bits ^ (bits >> 16)) * 0x7feb352du;
    bits = (bits ^ (bits >> 15)) * 0x846ca68bu;
    return vec4(uvec4(bits, bits >> 8, bits >> 16, bits >> 24) & 255u) - 127.5;
}

// Noise in the first `count` components of `place`. The other components must be 0.
float simplex_noise(vec4 place, int count) {
    float axes = float(count);
    vec4 used = step(vec4(1.0, 2.0, 3.0, 4.0), vec4(axes));
    float skew = (sqrt(axes + 1.0) - 1.0) / axes;
    float unskew = (1.0 - inversesqrt(axes + 1.0)) / axes;
    vec4 cell = floor(place + skew * dot(place, used)) * used;
    vec4 inside = (place - cell + unskew * dot(cell, used)) * used;

    // The path through the simplex's corners steps along the axes from the largest component to the smallest.
    vec4 rank = vec4(0.0);
    for (int one = 0; one < count; one++) {
        for (int other = 0; other < one; other++) {
            float is_larger = step(inside[other], inside[one]);
            rank[other] += is_larger;
            rank[one] += 1.0 - is_larger;
        }
    }

    float sum = 0.0;
    for (int corner = 0; corner <= count; corner++) {
        vec4 taken = step(rank + 1.0, vec4(corner)) * used;
        vec4 away = (inside - taken + unskew * float(corner)) * used;
        float weight = max(0.5 - dot(away, away), 0.0);
        vec4 gradient = normalize(simplex_gradient(ivec4(cell + taken)) * used);
        sum += weight * weight * weight * weight * dot(gradient, away);
    }
    return 99.0 * sum;
}

float snoise2D(vec2 place) {
    return simplex_noise(vec4(place, 0.0, 0.0), 2);
}

float snoise3D(vec3 place) {
    return simplex_noise(vec4(place, 0.0), 3);
}

float snoise4D(vec4 place) {
    return simplex_noise(place, 4);
}
