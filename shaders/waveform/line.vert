// One strand for each instance, as a triangle strip. A strand is a travelling wave whose height follows one range of
// pitches: long waves for low notes, and short waves for high ones.
#include "glow/stroke.glsl"
#include "waveform/levels.glsl"

uniform vec2 half_area;
uniform float count, thickness, segments;

// `x` runs from -1 to 1, and the wave dies away towards both ends.
vec2 point_at(float x, float level, float pitch, float phase) {
    float window = max(1.0 - x * x, 0.0);
    return half_area * vec2(x, level * window * window * sin(x * (5.0 + 11.0 * pitch) - phase));
}

void main() {
    float strand = count - 1.0 - float(gl_InstanceID);  // the lowest and brightest strand is drawn last
    float level = 0.0, pitch = strand / count;
    for (float part = 0.5; part < 8.0; part++) level += pow(level_at((strand + part / 8.0) / count), 2.0) / 8.0;
    level = sqrt(level);
    float phase = phases[int(strand) % 3] * (strand == 1.0 ? -1.0 : 1.0) + 2.4 * strand;
    float x = 2.0 * float(gl_VertexID / 2) / segments - 1.0;
    vec2 direction = normalize(point_at(x + 0.002, level, pitch, phase) - point_at(x - 0.002, level, pitch, phase));
    float ends = smoothstep(0.0, 0.3, 1.0 - abs(x));
    float strength = ends * (1.0 - 0.45 * pitch) * (HAZE ? (0.5 + 1.5 * level) * inversesqrt(count) : 1.0);
    vec4 color = light_color(0.3 * x + pitch, strength, strand == 0.0 ? 0.6 * level * (1.0 - x * x) : 0.0);
    float width = 0.016 * thickness * half_area.x * (1.0 - 0.55 * pitch) * (1.0 - 0.5 * x * x);
    emit_line(point_at(x, level, pitch, phase), direction, width, color);
}
