// The contours as one triangle strip. Each vertex works out its own light: from the pen that draws a mark on, from the
// lights that lap steadily, and from the fronts of messages.
#include "glow/stroke.glsl"
#include "lib/cooling.glsl"
#include "lib/fronts.glsl"

uniform sampler2D path;  // two texels for each point: see effects/outline/path.py
uniform float line_width, base, trail;
uniform float seconds;       // since the pen started
uniform float draw_seconds;  // 0 if the contours are there from the start
uniform float overlap, filled, fill, presence;
uniform float lap_seconds, lap_turn, lights;
uniform float shape_width;

const float PI = 3.14159265;
const float HEAD_LENGTH = 0.07, TIP_LENGTH = 0.012;  // behind and ahead of a light, in short sides
const float RUN_UP = 0.12;  // a message lights up and dies away over this share of a lap, before and after its own lap

// The heat of a light's head and the warmth of its trail. `behind` is in short sides, and negative ahead of the light.
vec2 light_behind(float behind, float age) {
    float tip = min(behind, 0.0) / TIP_LENGTH;
    return exp(-tip * tip) * vec2(exp(-max(behind, 0.0) / HEAD_LENGTH), warmth_of(age));
}

vec2 lap_light(float along, float contour_length) {
    float share = fract((lap_turn - along) * lights), spacing = contour_length / lights;
    return max(light_behind(share * spacing, share * lap_seconds / lights), light_behind((share - 1.0) * spacing, 0.0));
}

vec2 message_light(float along, float contour_length) {
    const float COURSE = 1.0 + 2.0 * RUN_UP;
    vec2 light = vec2(0.0);
    Crossing crossing;
    for (int index = 0; read_crossing(index, crossing); index++) {
        if (crossing.shown > 0.0) continue;
        // The run-up and the run-out overlap the lap, so a front passes some points twice.
        for (float lap = -1.0; lap <= 1.0; lap++) {
            float place = (along + lap + RUN_UP) / COURSE;
            if (place <= 0.0 || place >= 1.0) continue;
            float strength = smoothstep(0.0, 2.0 * RUN_UP / COURSE, min(place, 1.0 - place));
            vec2 own = light_behind(distance_behind(crossing, place) * COURSE * contour_length, age_at(crossing, place));
            own.x *= visibility_of(crossing) * smoothstep(0.0, 0.15, crossing.gone / crossing.duration);
            light = max(light, strength * own);
        }
    }
    return light;
}

void main() {
    int texel = gl_VertexID / 2 * 2, columns = textureSize(path, 0).x;
    vec4 point = texelFetch(path, ivec2(texel % columns, texel / columns), 0);
    vec4 contour = texelFetch(path, ivec2(texel % columns + 1, texel / columns), 0);
    float along = contour.x, contour_length = contour.y;

    vec2 light = message_light(along, contour_length);
    if (lap_seconds > 0.0) light = max(light, filled * lap_light(along, contour_length));
    float steady = base;
    if (draw_seconds > 0.0) {
        // The pen eases along each contour as half a cosine. `passed` is the time at which it reaches this point.
        float start = draw_seconds * contour.z * (1.0 - overlap), duration = draw_seconds * mix(contour.w, 1.0, overlap);
        float progress = (seconds - start) / duration;
        float behind = (0.5 - 0.5 * cos(PI * clamp(progress, 0.0, 1.0)) - along) * contour_length;
        float passed = start + duration * acos(1.0 - 2.0 * along) / PI;
        float begun = smoothstep(0.0, 0.08, progress);
        vec2 pen = begun * light_behind(behind, seconds - passed);
        pen.x *= 1.0 - smoothstep(0.85, 1.1, progress);
        // The drawn line gives way to the fill.
        float remaining = 1.0 - smoothstep(0.35, 1.0, filled) * fill;
        light = max(light, remaining * pen);
        steady *= remaining * begun * light_behind(behind, 0.0).y;
        // A line that no fill replaces ends fully lit, like a neon sign.
        light = max(light, filled * (1.0 - fill) * base * (HAZE ? vec2(0.0, 0.5) : vec2(0.7, 1.5)));
    }

    float heat = light.x, warmth = trail * light.y;
    float strength = presence * (HAZE ? 0.3 * steady + 0.6 * warmth + 2.6 * heat : steady + warmth + heat);
    float place = dot(point.xy, vec2(0.9, 0.4)) / shape_width;
    vec4 color = light_color(place, strength, 0.9 * heat + 0.12 * min(warmth, 1.0));
    emit_line(point.xy, point.zw, line_width * (0.7 + 0.3 * min(warmth, 1.0) + 0.5 * heat), color);
}
