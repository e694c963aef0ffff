// Direct light sampling. Chooses one light in proportion to its estimated importance, and a direction towards it.
// Probability densities are per steradian.
#include "sampler.glsl"
#include "shapes.glsl"

// The light that has been chosen among those considered so far (weighted reservoir sampling). `random` is uniform from
// 0 to 1, and is rescaled to that range after each light, so that one random number serves for all of them.
struct LightChoice { vec3 position, normal; float random, total, importance, id; Light light; };

bool is_round(Light light) {
    return !PANEL_LIGHTS || (ROUND_LIGHTS && light.radius > 0.0);
}

// One minus the cosine of the half-angle that a round light subtends, in a form that stays precise for a small light.
// It is 0 inside the light, which is then not sampled, because every bounce hits it anyway.
float cap_height(Light light, vec3 to_centre) {
    float sine_squared = light.radius * light.radius / dot(to_centre, to_centre);
    return sine_squared < 1.0 ? sine_squared / (1.0 + sqrt(1.0 - sine_squared)) : 0.0;
}

// Estimates how much light arrives at a surface. A poor estimate adds noise, but never bias.
float importance_of(Light light, vec3 position, vec3 normal) {
    if (!MANY_LIGHTS) return light.brightness > 0.0 ? 1.0 : 0.0;
    vec3 to_centre = light.centre - position;
    float reach = light.radius + abs(dot(light.across, normal)) + abs(dot(light.along, normal));
    float area = PI * light.radius * light.radius + 2.0 * length(cross(light.across, light.along));
    float span = inversesqrt(dot(to_centre, to_centre) + area + 1e-12);
    return light.brightness * area * span * span * clamp((dot(to_centre, normal) + reach) * span, 0.0, 1.0);
}

void consider_light(inout LightChoice choice, float id, Light light) {
    float importance = importance_of(light, choice.position, choice.normal);
    bool first = choice.id < 0.0;
    choice.total += importance;
    float share = importance / max(choice.total, 1e-30);
    bool taken = first || choice.random < share;
    if (!first) choice.random = min(taken ? choice.random / share : (choice.random - share) / (1.0 - share), 0.999999);
    if (taken) choice = LightChoice(choice.position, choice.normal, choice.random, choice.total, importance, id, light);
}

// Calls consider_light for each light. program.py generates the body, or table.glsl defines it for a large world.
void consider_all_lights(inout LightChoice choice);

LightChoice choose_light(vec3 position, vec3 normal, float random) {
    LightChoice choice = LightChoice(position, normal, min(random, 0.999999), 0.0, 0.0, -1.0, NO_LIGHT);
    consider_all_lights(choice);
    choice.total = max(choice.total, 1e-30);
    return choice;
}

// A random direction towards the light. `unit` runs from 0 to 1, and `signed_unit` from -1 to 1.
vec3 sample_direction(Light light, vec3 position, float unit, float signed_unit) {
    vec3 to_centre = light.centre - position;
    if (is_round(light)) {
        float drop = unit * cap_height(light, to_centre);
        return around(normalize(to_centre), vec3(on_circle(signed_unit) * sqrt(drop * (2.0 - drop)), 1.0 - drop));
    }
    return normalize(to_centre + (2.0 * unit - 1.0) * light.across + (2.0 * abs(signed_unit) - 1.0) * light.along);
}

// The probability density of sample_direction, for a ray that hits the light after `distance`.
float light_density(Light light, Ray ray, float distance) {
    if (is_round(light)) {
        float height = cap_height(light, light.centre - ray.origin);
        return height > 0.0 ? 1.0 / (2.0 * PI * height) : 0.0;
    }
    return distance * distance / max(4.0 * abs(dot(cross(light.across, light.along), ray.direction)), 1e-12);
}
