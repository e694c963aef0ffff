// Resamples a texture through a matrix that rotates, scales and moves it.
#include "lib/frame.glsl"

uniform sampler2D source;
uniform mat3 uv_from_pixel;
out vec4 result;

void main() {
    result = textureLod(source, (uv_from_pixel * vec3(pixel_from_fragment(gl_FragCoord), 1.0)).xy, 0.0);
}
