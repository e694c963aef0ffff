// Draws the statistics overlay: white text on a dark plate with round ends. The result is premultiplied.
#include "lib/frame.glsl"

uniform sampler2D lettering;
uniform vec2 corner, plate_size;
out vec4 result;

const float PLATE_OPACITY = 0.62;

void main() {
    vec2 position = pixel_from_fragment(gl_FragCoord) - corner;
    float radius = plate_size.y / 2.0;
    float outside = length(max(abs(position - plate_size / 2.0) - (plate_size / 2.0 - radius), 0.0)) - radius;
    float ink = texture(lettering, position / plate_size).r;
    result = vec4(vec3(ink), mix(PLATE_OPACITY, 1.0, ink)) * clamp(0.5 - outside, 0.0, 1.0);
}
