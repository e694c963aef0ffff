// Draws a user's image over the ground, premultiplied and sRGB-encoded. The image has 8 bits, so it needs no dither.
// EXACT: each sample is exactly one texel. MIRRORS: the image is mirrored past its edges, for a print's bleed.
// REVERSED: the image is a one-colour logo that would vanish on its backdrop, and is drawn in `ink` instead.
#include "lib/frame.glsl"
#include "lib/patch.glsl"

uniform sampler2D image;
uniform vec4 box;
uniform vec4 ground;
uniform vec3 ink;
out vec4 result;

void main() {
    vec2 pixel = pixel_from_fragment(gl_FragCoord);
    if (MIRRORS) pixel = box.xy + mirrored(pixel - box.xy, box.zw);
    vec4 color = EXACT ? texelFetch(image, ivec2(pixel - box.xy), 0) : patch_at(image, box, pixel);
    if (REVERSED) color.rgb = ink * color.a;
    result = color + ground * (1.0 - color.a);
}
