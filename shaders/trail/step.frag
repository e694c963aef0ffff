// One tick of the trail: fades the field, and adds the stamps.
// Each channel is a copy of the field. The copies take turns to restart from zero, and the oldest one is in x.
#include "lib/smooth_read.glsl"

uniform sampler2D fields, stamps;
uniform vec2 grid_share;  // the frame's size as a fraction of the stamps' grid, which has a margin
uniform float decay;
uniform int ticks_since_restart;
out vec4 result;

// Old points can raise the field only to a ceiling below 1. A slow stroke piles up so many points that the field would
// otherwise stay at 1 for a while, and then disappear suddenly.
const float OLD_CEILING = 0.32, CEILING_RISE = 0.78;

void main() {
    vec2 fraction = gl_FragCoord.xy / vec2(textureSize(fields, 0));
    vec2 sums = smooth_read(stamps, (fraction - 0.5) * grid_share + 0.5).rg;
    float ceiling = min(OLD_CEILING + CEILING_RISE * sums.y / (sums.x + 1e-4), 1.0);

    vec4 earlier = texelFetch(fields, ivec2(gl_FragCoord.xy), 0);
    vec4 faded = decay * (ticks_since_restart == 0 ? vec4(earlier.yzw, 0.0) : earlier);
    result = max(faded, min(faded + sums.x, ceiling));
}
