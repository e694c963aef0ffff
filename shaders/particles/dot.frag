// One disc, premultiplied. It has no uniforms, which a software renderer would load again for every few pixels.
#include "particles/disc.glsl"

flat in vec4 shape;  // centre in the tile, radius, sigma
flat in vec4 paint;
out vec4 result;

void main() {
    vec2 from_centre = gl_FragCoord.xy - shape.xy;
    float cover = sharp_disc(from_centre, shape.z);
    // Under this sigma, a pixel's own width is the greater blur.
    if (SOFT && shape.w > 0.3) cover = soft_disc(from_centre, shape.z, shape.w);
    result = paint * cover;
}
