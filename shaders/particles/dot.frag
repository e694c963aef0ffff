// Draws one disc, premultiplied. It avoids uniforms, because a software renderer reloads them every few pixels.
#include "particles/disc.glsl"

flat in vec4 shape;  // centre in the tile, radius, sigma
flat in vec4 paint;
out vec4 result;

void main() {
    vec2 from_centre = gl_FragCoord.xy - shape.xy;
    float cover = sharp_disc(from_centre, shape.z);
    // A smaller sigma blurs less than the antialiasing of a sharp disc does.
    if (SOFT && shape.w > 0.3) cover = soft_disc(from_centre, shape.z, shape.w);
    result = paint * cover;
}
