// A lake with hills and clouds, which can be viewed in any direction. y is up, and the sun is near -z.
// Colours are sRGB-encoded.
#include "lib/hash.glsl"

float value_noise(vec2 place) {
    ivec2 cell = ivec2(floor(place));
    vec2 blend = smoothstep(0.0, 1.0, fract(place));
    float lower = mix(unit_from_hash(hash(cell)), unit_from_hash(hash(cell + ivec2(1, 0))), blend.x);
    float upper = mix(unit_from_hash(hash(cell + ivec2(0, 1))), unit_from_hash(hash(cell + ivec2(1, 1))), blend.x);
    return mix(lower, upper, blend.y);
}

float rough_noise(vec2 place) {
    float sum = 0.0;
    float weight = 0.5;
    for (int octave = 0; octave < 5; octave++) {
        sum += weight * value_noise(place);
        place = mat2(1.7, 1.3, -1.3, 1.7) * place + 7.0;
        weight *= 0.5;
    }
    return sum;
}

vec3 above_water(vec3 direction, float sun_height, float time) {
    float day = smoothstep(0.05, 0.4, sun_height);
    vec3 haze = mix(vec3(1.0, 0.62, 0.36), vec3(0.82, 0.89, 0.95), day);
    vec3 zenith = mix(vec3(0.16, 0.17, 0.42), vec3(0.16, 0.42, 0.82), day);
    vec3 color = mix(zenith, haze, exp(-3.5 * direction.y));

    float from_sun = distance(direction, normalize(vec3(0.3, sun_height + 0.1, -1.0)));
    color += vec3(1.0, 0.85, 0.6) * (0.45 * exp(-7.0 * from_sun) + 1.0 - smoothstep(0.02, 0.035, from_sun));

    float cloud = rough_noise(2.0 * direction.xz / (direction.y + 0.2) + 0.15 * time);
    vec3 lit = mix(vec3(1.0, 0.7, 0.55), vec3(1.0), day);
    color = mix(color, mix(lit, 0.6 * lit + 0.2 * zenith, smoothstep(0.6, 0.85, cloud)), smoothstep(0.5, 0.7, cloud));

    vec2 bearing = direction.xz / max(length(direction.xz), 1e-4);
    float foliage = rough_noise(40.0 * bearing + vec2(70.0, 50.0) * direction.y);
    for (int range = 0; range < 3; range++) {
        float nearness = float(range) / 2.0;
        float ridge = mix(0.42, 0.12, nearness) * (rough_noise((3.0 + 3.0 * nearness) * bearing + 9.0 * nearness) - 0.12);
        vec3 slope = mix(vec3(0.03, 0.1, 0.07), vec3(0.3, 0.42, 0.16), foliage * mix(0.4, 1.2, day));
        vec3 hill = mix(mix(haze, zenith, 0.45), slope, 0.3 + 0.65 * nearness);
        color = mix(hill, color, smoothstep(-0.002, 0.002, direction.y - ridge));
    }
    return color;
}

vec3 landscape(vec3 direction, float sun_height, float time) {
    float depth = max(-direction.y, 0.0);
    float ripple = value_noise(vec2(5.0, 14.0) * direction.xz / (depth + 0.05) + time) - 0.5;
    vec3 mirrored = normalize(vec3(direction.x, abs(direction.y) + 0.16 * depth * ripple, direction.z));
    float water = direction.y < 0.0 ? 1.0 - 0.8 * exp(-1.5 * depth) : 0.0;
    return clamp(mix(above_water(mirrored, sun_height, time), vec3(0.04, 0.13, 0.17), water), 0.0, 1.0);
}
