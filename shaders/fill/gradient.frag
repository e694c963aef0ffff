// Draws a linear gradient, or a radial one if RADIAL is set. `ramp` holds its premultiplied, sRGB-encoded colours.
// `scale` converts an offset from `centre`, in samples, to a position on the ramp.
#include "lib/finish.glsl"

uniform sampler2D ramp;
uniform vec2 centre, scale;
out vec4 result;

void main() {
    vec2 from_centre = pixel_from_fragment(gl_FragCoord) - centre;
    float along = RADIAL ? length(from_centre * scale) : 0.5 + dot(from_centre, scale);
    result = finish(textureLod(ramp, vec2(along, 0.5), 0.0));
}
