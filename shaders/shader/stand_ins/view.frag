// A placeholder for a photograph, a video or a webcam. Row 0 is the top.
// Constants: SUN_HEIGHT; LANDSCAPE, which is false for a green screen; and FIGURE, which adds a person in front.
#include "shader/stand_ins/landscape.glsl"

uniform vec2 size;
uniform float time;

out vec4 result;

// Draws a shaded ellipse over the colour `behind`.
vec3 with_shape(vec3 behind, vec2 place, vec2 centre, vec2 radii, vec3 color) {
    vec2 inside = (place - centre) / radii;
    float cover = clamp((1.0 - length(inside)) * min(radii.x, radii.y) * size.y + 0.5, 0.0, 1.0);
    vec3 normal = vec3(inside, sqrt(max(1.0 - dot(inside, inside), 0.0)));
    return mix(behind, color * (0.7 + 0.35 * dot(normal, vec3(0.5, 0.4, 0.75))), cover);
}

vec3 with_figure(vec3 color, vec2 place) {
    const vec3 SKIN = vec3(0.87, 0.64, 0.5);
    const vec3 DARK = vec3(0.2, 0.12, 0.09);
    place.x -= 0.12 * sin(1.3 * time) * (place.y + 0.9);
    color = with_shape(color, place, vec2(0.0, -0.52), vec2(0.34, 0.38), vec3(0.72, 0.2, 0.22));
    color = with_shape(color, place, vec2(0.0, -0.11), vec2(0.06, 0.1), 0.85 * SKIN);
    color = with_shape(color, place, vec2(0.0, 0.13), vec2(0.16, 0.19), DARK);
    color = with_shape(color, place, vec2(0.0, 0.07), vec2(0.13, 0.17), SKIN);
    color = with_shape(color, vec2(abs(place.x), place.y), vec2(0.05, 0.1), vec2(0.014, 0.017), DARK);
    return with_shape(color, place, vec2(0.0, -0.015), vec2(0.04, 0.012), vec3(0.62, 0.26, 0.24));
}

void main() {
    vec2 place = vec2(1.0, -1.0) * (gl_FragCoord.xy - 0.5 * size) / size.y;
    float pan = FIGURE ? 0.0 : 0.08 * time;
    vec3 direction = normalize(vec3(place.x, place.y + 0.15, -1.1));
    direction.xz = mat2(cos(pan), sin(pan), -sin(pan), cos(pan)) * direction.xz;

    vec3 color = LANDSCAPE ? landscape(direction, SUN_HEIGHT, time) : vec3(0.05, 0.64, 0.15);
    if (FIGURE) color = with_figure(color, place);
    result = vec4(color, 1.0);
}
