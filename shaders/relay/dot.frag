// A message on a wire: a bright dot in a halo, with a tail whose length shows its speed.
#include "relay/light.glsl"

flat in int axis;
flat in float place_x, strength;
flat in float tail;  // from the dot to the end of its tail
flat in float halo_reach;
out vec4 result;

void main() {
    vertical = axis == 1;
    vec2 p = point_from_fragment(gl_FragCoord), from = p - vec2(place_x, 0.0);
    float core = cover(length(from) - 0.012);
    float halo = pow(max(1.0 - length(from) / halo_reach, 0.0), 4.0);
    float along = from.x / tail;
    float streak = hairline(from.y, 0.004) * step(0.0, along) * pow(max(1.0 - along, 0.0), 2.0);
    float opacity = strength * min(core + 0.55 * halo + 0.8 * streak, 1.0);
    result = vec4(light_color * mix(color_at(p, 0.0), vec3(1.0), WHITENING * core), 1.0) * opacity;
}
