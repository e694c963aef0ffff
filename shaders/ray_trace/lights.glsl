// Aiming at lights: choosing one by how much it promises, and a direction towards it. Densities are for each steradian.
#include "sampler.glsl"
#include "shapes.glsl"

// A choice among the lights offered so far. `luck` runs from 0 to 1, and is stretched back to that after each offer.
struct Choice { vec3 place, normal; float luck, total, promise, id; Light light; };

bool is_round(Light light) {
    return !PANEL_LIGHTS || (ROUND_LIGHTS && light.radius > 0.0);
}

// One minus the cosine of the cone that a round light fills, without that subtraction's loss for a small one.
// From inside, it is 0: such a light is left to the bounces, which cannot miss it.
float cap_height(Light light, vec3 to_centre) {
    float sine_squared = light.radius * light.radius / dot(to_centre, to_centre);
    return sine_squared < 1.0 ? sine_squared / (1.0 + sqrt(1.0 - sine_squared)) : 0.0;
}

// A rough guess at the light that arrives. A poor one adds noise, never bias.
float promise_of(Light light, vec3 place, vec3 normal) {
    if (!MANY_LIGHTS) return light.brightness > 0.0 ? 1.0 : 0.0;
    vec3 to_centre = light.centre - place;
    float reach = light.radius + abs(dot(light.across, normal)) + abs(dot(light.along, normal));
    float area = PI * light.radius * light.radius + 2.0 * length(cross(light.across, light.along));
    float span = inversesqrt(dot(to_centre, to_centre) + area + 1e-12);
    return light.brightness * area * span * span * clamp((dot(to_centre, normal) + reach) * span, 0.0, 1.0);
}

void offer(inout Choice choice, float id, Light light) {
    float promise = promise_of(light, choice.place, choice.normal);
    bool first = choice.id < 0.0;
    choice.total += promise;
    float share = promise / max(choice.total, 1e-30);
    bool taken = first || choice.luck < share;
    if (!first) choice.luck = min(taken ? choice.luck / share : (choice.luck - share) / (1.0 - share), 0.999999);
    if (taken) choice = Choice(choice.place, choice.normal, choice.luck, choice.total, promise, id, light);
}

// Written by program.py: an offer for each light.
void offer_all(inout Choice choice);

Choice choose_light(vec3 place, vec3 normal, float luck) {
    Choice choice = Choice(place, normal, min(luck, 0.999999), 0.0, 0.0, -1.0, NO_LIGHT);
    offer_all(choice);
    choice.total = max(choice.total, 1e-30);
    return choice;
}

vec3 aim(Light light, vec3 place, float unit, float signed_unit) {
    vec3 to_centre = light.centre - place;
    if (is_round(light)) {
        float drop = unit * cap_height(light, to_centre);
        return around(normalize(to_centre), vec3(on_circle(signed_unit) * sqrt(drop * (2.0 - drop)), 1.0 - drop));
    }
    return normalize(to_centre + (2.0 * unit - 1.0) * light.across + (2.0 * abs(signed_unit) - 1.0) * light.along);
}

// Of `aim`, for a ray that meets the light after `distance`.
float aim_density(Light light, Ray ray, float distance) {
    if (is_round(light)) {
        float height = cap_height(light, light.centre - ray.origin);
        return height > 0.0 ? 1.0 / (2.0 * PI * height) : 0.0;
    }
    return distance * distance / max(4.0 * abs(dot(cross(light.across, light.along), ray.direction)), 1e-12);
}
