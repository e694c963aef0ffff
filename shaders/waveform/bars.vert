// One rounded bar for each instance, in a row or, with RING, round a circle.
#include "glow/stroke.glsl"
#include "waveform/levels.glsl"

uniform vec2 half_area;  // the room for the bars, in short sides
uniform float count, thickness, radius, mirror;

const float TAU = 6.2831853;

void main() {
    float place = (float(gl_InstanceID) + 0.5) / count;
    // A mirrored ring holds the row twice, with low notes at the top and at the bottom.
    float from_middle = abs(2.0 * (RING ? fract(2.0 * place + 0.5) : place) - 1.0);
    float level = level_at(mix(place, from_middle, mirror));
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    vec4 color = light_color(RING ? 0.5 * sin(TAU * place) : place, HAZE ? 0.3 + level : 1.0, 0.0);
    if (RING) {
        vec2 outward = vec2(-sin(TAU * place), cos(TAU * place));
        float outer = min(half_area.x, half_area.y), inner = radius * outer;
        float width = min(thickness * TAU * inner / count, outer - inner);
        float half_length = 0.5 * level * (outer - inner - width);
        emit_stroke(outward * (inner + 0.5 * width + half_length), outward, corner, half_length, width, color);
    } else {
        float width = min(thickness * 2.0 * half_area.x / count, half_area.y);
        float taper = 1.0 - 0.8 * mirror * smoothstep(0.35, 1.0, from_middle);
        vec2 centre = vec2((2.0 * place - 1.0) * half_area.x, 0.0);
        emit_stroke(centre, vec2(0.0, 1.0), corner, level * taper * (half_area.y - 0.5 * width), width, color);
    }
}
