// What the light needs to know of a place, from the heights alone. None of it depends on how awake the plaster is:
// a ray clears the relief when its slope beats depth times the steepest rise towards the light.
#include "sheet.glsl"

uniform sampler2D heights, surroundings;
uniform float normal_step, reach;
uniform vec2 to_light;

const int STEPS = 20;
const float FAN = 0.11;  // radians to each side: the light has a width, so a shadow's sides soften with distance too

// Slopes across and down, how far the place lies below what is around it, and its height.
vec4 surveyed_form(vec2 place) {
    vec2 across = vec2(normal_step, 0.0), down = across.yx;
    vec4 around = vec4(
        sheet_at(heights, place + across).r, sheet_at(heights, place + down).r,
        sheet_at(heights, place - across).r, sheet_at(heights, place - down).r);
    float height = dot(around, vec4(0.25));
    return vec4((around.xy - around.zw) / (2.0 * normal_step), sheet_at(surroundings, place).r - height, height);
}

// The steepest rise along each of three rays. Steps are short near the place, where a shadow's edge is sharp.
vec3 surveyed_horizons(vec2 place) {
    float height = sheet_at(heights, place).r;
    vec2 aside = FAN * vec2(-to_light.y, to_light.x);
    vec3 steepest = vec3(0.0);
    for (int i = 0; i < STEPS; i++) {
        for (int ray = 0; ray < 3; ray++) {
            // Each ray steps between the others' steps, which hides them all.
            float part = (float(i) + 2.0 + float(ray) / 3.0) / (float(STEPS) + 2.0);
            float walked = reach * part * part;
            float rise = sheet_at(heights, place + walked * (to_light + float(ray - 1) * aside)).r - height;
            steepest[ray] = max(steepest[ray], rise / walked * min(6.0 * (1.0 - part), 1.0));
        }
    }
    return steepest;
}
