// From premultiplied linear light to what files hold: sRGB-encoded colour with straight alpha.
#include "lib/color.glsl"
#include "lib/finish.glsl"

uniform sampler2D light;
out vec4 result;

void main() {
    vec4 sum = texelFetch(light, ivec2(gl_FragCoord.xy), 0);
    vec3 color = srgb_from_linear(straight_from_premultiplied(sum));
    // A light of one colour has its gradient in alpha. The noise shrinks towards clear and solid, which must stay so.
    float room = min(255.0 * min(sum.a, 1.0 - sum.a) / max(dither_levels, 1.0), 1.0);
    float in_alpha = room * would_band(fwidth(sum.a));
    // Laid over a ground, the two noises add up, so colour gets only what alpha leaves.
    result.rgb = finish(vec4(color, 1.0), would_band(color) * (1.0 - in_alpha)).rgb;
    result.a = finish(sum.aaaa, in_alpha).r;
    // Unseen pixels are all alike, which costs no bytes.
    result *= step(0.5 / 255.0, result.a);
}
