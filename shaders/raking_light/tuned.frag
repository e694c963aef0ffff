// Lights the plaster from its baked maps.
#include "plaster.glsl"
#include "packed.glsl"

void relief_at(vec2 place, out vec4 form, out vec3 horizon) {
    read_packed(place, form, horizon);
}
