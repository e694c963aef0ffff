// Converts premultiplied linear light to the pixels that files hold: dithered, sRGB-encoded colour with straight alpha.
// Without IS_LINEAR, the input is a single picture that is sRGB-encoded already.
#include "lib/color.glsl"
#include "lib/fast_color.glsl"
#include "lib/finish.glsl"

uniform sampler2D light;
out vec4 result;

void main() {
    vec4 sum = clamp(own_texel(light, gl_FragCoord), 0.0, 1.0);
    vec3 color = min(straight_from_premultiplied(sum), 1.0);
    if (IS_LINEAR) color = fast_srgb_from_linear(color);
    vec4 layer = vec4(color, 1.0) * sum.a;
    // The noise acts as a little white light, so that a saturated colour is dithered in every channel once it is
    // composited over a dark background. It fades out near alpha 0 and 1, which must stay exact.
    vec4 amount = room_for_noise(vec4(layer.rgb, min(sum.a, 1.0 - sum.a)));
    if (sum.a > 1.0 - 0.5 / 255.0) amount.rgb = vec3(1.0);
    // A pale light is close enough to white, so only its alpha is dithered. A constant colour halves the file's size.
    else if (min(color.r, min(color.g, color.b)) > 0.75) amount.rgb = color * amount.a;
    layer = finish(layer, amount * would_band(layer));
    result = vec4(straight_from_premultiplied(layer), layer.a);
    // Fully transparent pixels are all black, so that they cost no bytes and add nothing if alpha is read as premultiplied.
    result *= step(0.5 / 255.0, result.a);
}
