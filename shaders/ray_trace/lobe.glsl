// Describes how a surface scatters light. The lobe is a cosine lobe that is narrowed by `roughness`, which gives the
// Trowbridge-Reitz distribution, and tilted from the normal towards the mirror direction. Directions that would enter
// the surface are mirrored back out, so no light is lost and a bounce is always weighted by exactly the surface's colour.
// Probability densities are per steradian. GLOSS is false when every surface is matte.
#include "sampler.glsl"

struct Lobe { vec3 normal, axis; float roughness; };

Lobe lobe_of(vec3 arriving, vec3 normal, float roughness) {
    if (!GLOSS) return Lobe(normal, normal, 1.0);
    return Lobe(normal, normalize(mix(reflect(arriving, normal), normal, roughness)), roughness);
}

vec3 scatter(Lobe lobe, vec2 pair) {
    float area = min(abs(pair.x), 0.999999);
    vec3 direction = around(lobe.axis, vec3(on_circle(pair.y) * sqrt(area) * lobe.roughness, sqrt(1.0 - area)));
    return GLOSS ? normalize(direction - 2.0 * min(dot(direction, lobe.normal), 0.0) * lobe.normal) : direction;
}

float unfolded_density(Lobe lobe, float cosine) {
    float roughness_squared = lobe.roughness * lobe.roughness;
    float spread = max(1.0 - cosine * cosine, 0.0) + roughness_squared * cosine * cosine;
    return roughness_squared * max(cosine, 0.0) / (PI * spread * spread);
}

float scatter_density(Lobe lobe, vec3 direction) {
    float normal_cosine = dot(direction, lobe.normal);
    if (!GLOSS) return max(normal_cosine, 0.0) / PI;
    float cosine = dot(direction, lobe.axis);
    float folded = cosine - 2.0 * normal_cosine * dot(lobe.axis, lobe.normal);
    return normal_cosine > 0.0 ? unfolded_density(lobe, cosine) + unfolded_density(lobe, folded) : 0.0;
}
