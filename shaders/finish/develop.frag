// From premultiplied linear light to what files hold: sRGB-encoded colour with straight alpha.
#include "lib/color.glsl"
#include "lib/finish.glsl"

uniform sampler2D light;
out vec4 result;

void main() {
    vec4 sum = texelFetch(light, ivec2(gl_FragCoord.xy), 0);
    result = finish(vec4(srgb_from_linear(straight_from_premultiplied(sum)), sum.a));
    // Unseen pixels are all alike, which costs no bytes.
    result *= step(0.5 / 255.0, sum.a);
}
