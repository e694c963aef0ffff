// Covers the target, and computes what all of its texels share: each point's place and colour, and the waves' phases.
// The pattern's coordinates have their origin in the middle of the frame, which is about one unit wide and high.
#pragma few_vertices
#include "gradient/oklab.glsl"
#include "lib/color.glsl"
#include "lib/hash.glsl"
#include "lib/input_history.glsl"

uniform vec4 colors[POINTS];  // sRGB with straight alpha
uniform vec3 travel;          // a distance along a line, and the radius of a circle and an angle on it
uniform vec2 extent;
uniform float zoom, lean, lean_seconds;

out vec2 place;
flat out vec2 points[POINTS];
flat out vec4 paints[POINTS];  // premultiplied Oklab
flat out vec4 warp_phases, fold_phases;
flat out vec3 pointer;  // its place, and how strongly it pulls

const float TAU = 6.2831853;

// The phase of one wave. Its rate along the line is a whole number of sixteenths, so the distance can wrap.
float phase_of(int wave) {
    vec4 random = units_from_hash(hash(ivec2(wave, 7)));
    float rate = floor(10.0 + 13.0 * random.x) / (random.y < 0.5 ? 16.0 : -16.0);
    return TAU * random.z + rate * (travel.x + travel.y * sin(travel.z + TAU * random.w));
}

// The pointer's recent average. The weights are 0 at both ends, so that it moves smoothly between ticks.
vec3 followed_pointer() {
    vec3 sum = vec3(0.0);
    float total = 0.0;
    for (int index = 0; index < textureSize(input_history, 0).x; index++) {
        float age = min(sample_age(index) / lean_seconds, 1.0), weight = age * pow(1.0 - age, 4.0);
        vec4 visitor = visitor_sample(index);
        sum += weight * visitor.z * vec3(clamp(visitor.xy, 0.0, 1.0) - 0.5, 1.0);
        total += weight;
    }
    return vec3(sum.xy / max(sum.z, 1e-6) * extent / zoom, lean * sum.z / total);
}

void main() {
    vec2 corner = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    gl_Position = vec4(corner, 0.0, 1.0);
    place = 0.5 * corner * extent / zoom;
    pointer = followed_pointer();
    warp_phases = vec4(phase_of(20), phase_of(21), phase_of(22), phase_of(23));
    fold_phases = vec4(phase_of(24), phase_of(25), phase_of(26), phase_of(27));
    for (int index = 0; index < POINTS; index++) {
        // The points wander about their homes, which lie in order round an ellipse from the top left.
        float angle = TAU * (0.6 - float(index) / float(POINTS)) + 0.35 * sin(phase_of(28));
        vec2 wander = sin(vec2(phase_of(2 * index), phase_of(2 * index + 1)));
        points[index] = extent * (0.42 * vec2(cos(angle), sin(angle)) + 0.7 / max(float(POINTS), 5.0) * wander);
        paints[index] = colors[index].a * vec4(oklab_from_linear(linear_from_srgb(colors[index].rgb)), 1.0);
    }
}
