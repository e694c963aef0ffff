// Inflates a flat mark into a rounded form with a crisp foot. With LEVELS, its colours stand at different heights.
// `outside` is a sum of blurs of the wall around the mark, each divided by its radius, so its red channel measures how
// near the wall is. The reciprocal of that is a distance to the edge that has no ridge down the middle of a stroke.
// Blurring the mark instead would need a subtraction from `full_sum`, in which half floats lose all their precision.
#include "sheet.glsl"
#include "lib/smooth_read.glsl"
#include "grain.glsl"

uniform sampler2D outside, wide;  // green divided by blue is the level, unaffected by the ground's colour
uniform float full_sum, rounding, top;
out float result;

const float FOOT = 0.03;  // cuts off the wide blurs, which would lift the wall around the mark
const float LOWEST_LEVEL = 0.55, HIGHEST_LEVEL = 1.25;

// The height profile: a steep side that rounds off towards 1.
float swell(float nearness) {
    float flatness = nearness * rounding;
    return inversesqrt(sqrt(1.0 + flatness * flatness));
}

// A smooth max(x, 0).
float above(float x, float width) {
    return x > 0.0 ? x * x / (x + width) : 0.0;
}

void main() {
    vec2 uv = gl_FragCoord.xy / target_size;
    vec3 sums = smooth_read(outside, uv).rgb;
    float foot = swell(full_sum);
    float height = above((swell(sums.r) - foot) / (1.0 - foot) - FOOT, FOOT);
    if (LEVELS) {
        vec3 around = smooth_read(wide, uv).rgb;
        float soft = around.g / (around.b + 1e-6), sharp = sums.g / (sums.b + 1e-3);
        // A step is sharp at its foot and round at its top. The tiny steps of an 8-bit gradient are lost in the soft level.
        float level = soft - above(soft - sharp, 0.04) + 0.2 * above(sharp - soft, 0.04);
        height *= mix(LOWEST_LEVEL, HIGHEST_LEVEL, level);
    }
    result = with_grain(top * height, place_from_fragment(gl_FragCoord));
}
