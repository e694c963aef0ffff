// Draws a tinted texture on a rectangle of the frame, over a ground. Colours are premultiplied and sRGB-encoded.
// With ONE_CHANNEL the texture is a mask, such as a blurred outline.
#include "lib/frame.glsl"

uniform sampler2D picture;
uniform vec2 corner;  // top left, in samples
uniform vec2 span;
uniform vec4 tint;
uniform vec4 ground;
out vec4 result;

void main() {
    vec4 texel = texture(picture, (pixel_from_fragment(gl_FragCoord) - corner) / span);
    vec4 color = tint * (ONE_CHANNEL ? texel.rrrr : texel);
    result = color + ground * (1.0 - color.a);
}
