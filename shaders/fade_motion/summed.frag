// The tuned path: the copies are already summed into a field.
#include "composite.glsl"

uniform sampler2D field;
uniform vec2 field_origin, field_size;

vec3 trail_sums(vec2 place) {
    return texture(field, (place - field_origin) / field_size).rgb;
}
