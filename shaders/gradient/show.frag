// Enlarges the mesh, and adds grain and dither. Both are fixed to the pixel, so that a video encoder keeps them.
#include "lib/finish.glsl"

uniform sampler2D mesh;
uniform float grain;
out vec4 result;

void main() {
    vec4 color = textureLod(mesh, pixel_from_fragment(gl_FragCoord) / frame_size, 0.0);
    vec4 noise = pixel_noise();
    // As on film, the grain is weaker in the darkest and the palest colours.
    float tone = dot(color.rgb, vec3(0.3, 0.5, 0.2));
    color.rgb += grain * (noise.z - noise.w) * (0.04 * color.a + 0.24 * tone * (color.a - tone));
    result = finish(vec4(clamp(color.rgb, 0.0, color.a), color.a), 1.0);
}
