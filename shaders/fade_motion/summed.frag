// The fast renderer, which reads the trail from textures into which the copies have already been summed.
#include "composite.glsl"

uniform sampler2D field, color_field;
uniform vec2 field_origin, field_size, color_field_origin, color_field_size;

Trail trail_at(vec2 place) {
    vec4 sums = textureLod(field, (place - field_origin) / field_size, 0.0);
    vec4 colors = OWN_COLORS ? textureLod(color_field, (place - color_field_origin) / color_field_size, 0.0) : vec4(0.0);
    return Trail(sums, colors);
}
