// The reference renderer: each pixel measures the relief's form and traces its own shadow rays.
#include "plaster.glsl"
#include "maps.glsl"

void relief_at(vec2 place, out vec4 form, out vec3 horizon) {
    form = form_at(place);
    horizon = horizons_at(place, to_light);
}
