// Draws one face of a cube map of the landscape. The constant TAPS is the number of samples; more than 1 blurs it.
#include "shader/stand_ins/landscape.glsl"

uniform mat3 axes;  // the directions of the face's columns, rows and centre
uniform float side;

out vec4 result;

const float BLUR = 0.25;  // radians
const float GOLDEN_ANGLE = 2.39996;

void main() {
    vec3 direction = normalize(axes * vec3(2.0 * gl_FragCoord.xy / side - 1.0, 1.0));
    vec3 sum = vec3(0.0);
    for (int tap = 0; tap < TAPS; tap++) {
        // The offsets are spread evenly over a sphere, so that the faces agree at their edges.
        float height = 1.0 - (2.0 * float(tap) + 1.0) / float(TAPS);
        vec2 around = sqrt(1.0 - height * height) * vec2(cos(GOLDEN_ANGLE * float(tap)), sin(GOLDEN_ANGLE * float(tap)));
        vec3 offset = TAPS > 1 ? BLUR * vec3(around.x, height, around.y) : vec3(0.0);
        sum += landscape(normalize(direction + offset), 0.45, 0.0);
    }
    result = vec4(sum / float(TAPS), 1.0);
}
