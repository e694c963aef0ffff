// A flat mark swells into a rounded form with a crisp foot.
// `inside` sums blurs of the mark, each divided by its radius. What it lacks of the full sum is how near the outside is,
// and one over that is a distance to the edge with no ridge down the middle of a stroke.
#include "sheet.glsl"
#include "smooth_read.glsl"
#include "grain.glsl"

uniform sampler2D inside;
uniform float full_sum;
uniform vec2 roundings, tops;  // of the body and of the details on it
out float result;

const float FOOT = 0.03;  // cuts off the wide blurs, which would lift the wall around the mark

vec2 swell(vec2 nearness) {
    vec2 flatness = nearness * roundings;
    return inversesqrt(sqrt(1.0 + flatness * flatness));
}

void main() {
    vec2 nearness = max(full_sum - smooth_read(inside, gl_FragCoord.xy / target_size).rg, 0.0);
    vec2 foot = swell(vec2(full_sum));
    vec2 rise = max((swell(nearness) - foot) / (1.0 - foot) - FOOT, 0.0);
    result = with_grain(dot(tops, rise * rise / (rise + FOOT)), place_from_fragment(gl_FragCoord));
}
