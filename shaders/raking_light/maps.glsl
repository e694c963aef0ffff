// Computes the form and horizon maps from the heights. Neither depends on the relief's current depth or on the light's
// height: a point is lit if the light's slope exceeds the depth times the steepest rise towards the light.
#include "sheet.glsl"
#include "lib/smooth_read.glsl"

uniform sampler2D heights;
uniform sampler2D blur_512, blur_256, blur_128, blur_64, blur_32;  // named by their texels per relief side
uniform float normal_step, reach, fan;

const float CLIFF = 40.0;  // a steeper slope hides hardly any more of the room

// Ambient occlusion at one scale, from the slope between a point and the mean height around it.
float enclosure(sampler2D blur, float density, vec2 place, float height) {
    float slope = max(smooth_read(blur, place / sheet_size + 0.5).r - height, 0.0) * density;
    return slope * slope / ((slope + 1.0) * (1.0 + slope / CLIFF));
}

// Returns the slopes across and down, the ambient occlusion, and the height.
vec4 form_at(vec2 place) {
    vec2 across = vec2(normal_step, 0.0), down = across.yx;
    vec4 around = vec4(
        sheet_at(heights, place + across).r, sheet_at(heights, place + down).r,
        sheet_at(heights, place - across).r, sheet_at(heights, place - down).r);
    float height = dot(around, vec4(0.25));
    float fold = 0.6 * enclosure(blur_512, 512.0, place, height) + 0.8 * enclosure(blur_256, 256.0, place, height)
        + enclosure(blur_128, 128.0, place, height) + enclosure(blur_64, 64.0, place, height)
        + enclosure(blur_32, 32.0, place, height);
    return vec4((around.xy - around.zw) / (2.0 * normal_step), fold, height);
}

// Whether the shadow rays cross only flat wall. Each read of the blur covers a fifth of all three rays.
bool is_clear(vec2 place, vec2 to_light) {
    float seen = 0.0;
    for (int fifth = 0; fifth < 5; fifth++) {
        seen += abs(sheet_at(blur_128, place + (float(fifth) + 0.5) / 5.0 * reach * to_light).r);
    }
    return seen == 0.0;
}

// The steepest rise along each of three rays. Steps are short near the start, where a shadow's edge is sharp.
vec3 horizons_at(vec2 place, vec2 to_light) {
    float height = sheet_at(heights, place).r;
    vec2 aside = fan * vec2(-to_light.y, to_light.x);
    vec3 steepest = vec3(0.0);
    int steps = is_clear(place, to_light) ? 0 : STEPS;
    for (int i = 0; i < steps; i++) {
        for (int ray = 0; ray < 3; ray++) {
            // Stagger the three rays' steps, which hides the steps in the shadow.
            float part = (float(i) + 2.0 + float(ray) / 3.0) / (float(STEPS) + 2.0);
            float walked = reach * part * part;
            float rise = sheet_at(heights, place + walked * (to_light + float(ray - 1) * aside)).r - height;
            steepest[ray] = max(steepest[ray], rise / walked * min(6.0 * (1.0 - part), 1.0));
        }
    }
    return steepest;
}
