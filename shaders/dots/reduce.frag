// Computes each dot's colour by averaging its cell of the picture in linear light.
// The picture and the result are premultiplied and sRGB-encoded.
#include "lib/color.glsl"

uniform sampler2D picture;
uniform float pitch;  // picture pixels from dot to dot
uniform vec2 origin;
out vec4 result;

void main() {
    // At most 32 x 32 reads, to stay under a software renderer's loop limit.
    int across = clamp(int(pitch + 0.5), 1, 32);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < across * across; i++) {
        vec2 in_cell = (vec2(i % across, i / across) + 0.5) / float(across);
        vec2 pixel = origin + (floor(gl_FragCoord.xy) + in_cell) * pitch;
        vec4 color = clamp(texture(picture, pixel / vec2(textureSize(picture, 0))), 0.0, 1.0);
        sum += vec4(linear_from_srgb(min(straight_from_premultiplied(color), 1.0)), 1.0) * color.a;
    }
    result = vec4(srgb_from_linear(straight_from_premultiplied(sum)), 1.0) * sum.a / float(across * across);
}
