// The path tracer. Each draw adds some samples to every pixel's sums. Light is linear RGB.
// At each bounce, one ray is aimed at a light and another is scattered by the surface. Both may find the same light, so
// they are weighted by Veach's power heuristic. program.py generates the scene, and declares the switches in capitals.
#include "lib/frame.glsl"
#include "lights.glsl"
#include "lobe.glsl"

uniform vec3 eye, forward, right, down;
uniform vec4 hidden_sphere;  // the centre and radius of a sphere that camera rays pass through
uniform float max_radiance;  // each sample is clamped to this
uniform int bounces, first_sample, end_sample, planned_samples, sample_bits;

layout(location = 0) out vec4 light;  // radiance, and coverage
// xy: a tag that identifies the object hit. z: brightness, added for half the samples and subtracted for the others,
// which gives an estimate of the noise. w: the number of rays cast.
layout(location = 1) out vec4 guides;

// A path with less throughput than this is ended at random (Russian roulette), or else is raised to this throughput.
const float ROULETTE_THRESHOLD = 0.1;
// A new ray starts this far from its surface, relative to the lengths involved in the hit: a few dozen rounding errors.
const float RAY_OFFSET = 2e-6;
// A path's roughness grows by half at each bounce, up to this limit (after Kaplanyan and Dachsbacher). That blurs
// caustics, which light sampling cannot find, and which would otherwise speckle the picture for thousands of samples.
const float MAX_ADDED_ROUGHNESS = SHARP_CAUSTICS ? 0.0 : 0.6;
// With `fast` lighting, a path continues only from surfaces that are less rough than this.
const float MAX_MIRROR_ROUGHNESS = 0.25;

vec3 sky(vec3 direction) {
    float level = 1.0 - abs(direction.y);
    level *= level;
    level *= level;
    return AMBIENT + (HORIZON - AMBIENT) * level * level;
}

// The weight of a sample, in a form that cannot overflow for any density.
float power_heuristic(float own_density, float other_density) {
    float ratio = min(other_density / max(own_density, 1e-18), 1e18);
    return 1.0 / (1.0 + ratio * ratio);
}

Ray camera_ray(vec2 pixel, vec2 pair) {
    // The pixel filter is a tent, which gives bright lights smoother edges than a box filter does.
    vec2 offset = sign(pair) * (1.0 - sqrt(1.0 - abs(pair)));
    vec2 position = (2.0 * (pixel + offset) - frame_size) / min(frame_size.x, frame_size.y);
    vec3 direction = normalize(forward + position.x * right + position.y * down);

    // A ray that would hit the hidden sphere starts on its far side.
    vec3 to_centre = hidden_sphere.xyz - eye;
    float nearest = dot(to_centre, direction);
    vec3 off_centre = to_centre - nearest * direction;
    float discriminant = hidden_sphere.w * hidden_sphere.w - dot(off_centre, off_centre);
    float far_side = nearest + sqrt(max(discriminant, 0.0)) + 1e-3 * hidden_sphere.w;
    return Ray(eye + direction * (discriminant > 0.0 ? max(far_side, 0.0) : 0.0), direction);
}

// Returns the light that is reflected from `hit` towards the ray's origin.
vec3 trace_bounces(Ray ray, Hit hit, Sampler sampler, inout float rays) {
    vec3 radiance = vec3(0.0), throughput = hit.surface.color;
    float shown = TRANSPARENT ? hit.surface.opacity : 1.0;
    float roughness = 0.0;
    bool is_alive = shown * max(throughput.r, max(throughput.g, throughput.b)) > 0.0;
    // The loop has no `break`, because a software renderer would still run the rest of the iteration after one.
    for (int bounce = 1; is_alive; bounce++) {
        vec3 position = ray.origin + hit.distance * ray.direction;
        vec3 normal = normalize(hit.flat_normal + position * hit.curvature);
        normal *= dot(normal, ray.direction) > 0.0 ? -1.0 : 1.0;
        float radius = hit.curvature > 0.0 ? 1.0 / hit.curvature : 0.0;
        position += normal * RAY_OFFSET * (hit.distance + radius + dot(abs(position), vec3(1.0)));
        roughness = max(hit.surface.roughness, min(1.5 * roughness, MAX_ADDED_ROUGHNESS));
        Lobe lobe = lobe_of(ray.direction, normal, roughness);

        float total_importance = 1.0;
        if (SAMPLE_LIGHTS) {
            vec2 pair = next_pair(sampler);
            LightChoice choice = choose_light(position, normal, abs(pair.x));
            total_importance = choice.total;
            Ray shadow = Ray(position, sample_direction(choice.light, position, choice.random, pair.y));
            Hit seen = first_hit(shadow);
            float light_pdf = choice.importance / choice.total * light_density(choice.light, shadow, seen.distance);
            float scatter_pdf = scatter_density(lobe, shadow.direction);
            if (seen.surface.id == choice.id && light_pdf > 0.0) {
                float weight = scatter_pdf / light_pdf * power_heuristic(light_pdf, scatter_pdf);
                radiance += throughput * seen.surface.emission * weight;
            }
        }

        ray = Ray(position, scatter(lobe, next_pair(sampler)));
        hit = first_hit(ray);
        rays += SAMPLE_LIGHTS ? 2.0 : 1.0;
        float share = 1.0;
        if (SAMPLE_LIGHTS) {
            Light hit_light = hit.surface.light;
            float light_pdf = importance_of(hit_light, position, normal) / total_importance
                            * light_density(hit_light, ray, hit.distance);
            share = hit_light.brightness > 0.0 ? power_heuristic(scatter_density(lobe, ray.direction), light_pdf) : 1.0;
        }
        bool is_last = FAST && lobe.roughness > MAX_MIRROR_ROUGHNESS;
        bool sees_sky = hit.surface.id < 0.0 || (is_last && hit.surface.emission == vec3(0.0));
        radiance += throughput * (sees_sky ? sky(ray.direction) : hit.surface.emission * share);

        throughput *= hit.surface.color;
        float survival = min(max(throughput.r, max(throughput.g, throughput.b)) / ROULETTE_THRESHOLD, 1.0);
        is_alive = bounce < bounces && !is_last && unit_from_hash(hash(sampler.key ^ sampler.reversed_index)) < survival;
        throughput /= max(survival, 1e-9);
    }
    return radiance;
}

void main() {
    vec2 pixel = pixel_from_fragment(gl_FragCoord);
    uint first_index = rank_in_block(ivec2(pixel)) << sample_bits, key = hash(ivec2(pixel) >> BLOCK_BITS);
    vec4 light_sum = vec4(0.0), guides_sum = vec4(0.0);
    int index = first_sample;
    do {
        Sampler sampler = Sampler(reversed(first_index + uint(index)), key);
        Ray ray = camera_ray(pixel, next_pair(sampler));
        Hit hit = first_hit(ray);
        float rays = 1.0, coverage = TRANSPARENT ? hit.surface.opacity : 1.0;
        vec3 own = hit.surface.id < 0.0 ? sky(ray.direction) : hit.surface.emission;
        // Roberts's R2 sequence gives objects tags that are far apart from each other.
        vec2 object_tag = fract(hit.surface.id * vec2(0.75487767, 0.56984029));
        vec3 radiance = coverage * own + trace_bounces(ray, hit, sampler, rays);
        radiance *= min(max_radiance / max(max(radiance.r, 1e-6), max(radiance.g, radiance.b)), 1.0);
        float brightness = length(radiance);
        light_sum += vec4(radiance, coverage);
        guides_sum += vec4(object_tag, 2 * index < planned_samples ? brightness : -brightness, rays);
    } while (++index < end_sample);
    light = light_sum;
    guides = guides_sum;
}
