// Converts one of our premultiplied pictures to the form that a user's shader expects in a channel.
// Constants: TAPS, the texels averaged along each side of a pixel; STRAIGHT, for straight alpha; LINEAR_LIGHT.
#include "lib/color.glsl"

uniform sampler2D picture;
uniform vec4 spot;  // the picture's left, top, width and height. A negative height flips it

out vec4 result;

vec4 read(vec2 pixel) {
    return clamp(textureLod(picture, (pixel - spot.xy) / spot.zw, 0.0), 0.0, 1.0);
}

// Averages in linear light, as the finishing pass does with a pixel's samples.
vec4 mean_of_pixel() {
    vec4 sum = vec4(0.0);
    for (int row = 0; row < TAPS; row++) {
        for (int column = 0; column < TAPS; column++) {
            vec4 color = read(floor(gl_FragCoord.xy) + (vec2(column, row) + 0.5) / float(TAPS));
            sum += vec4(linear_from_srgb(straight_from_premultiplied(color)), 1.0) * color.a;
        }
    }
    return vec4(srgb_from_linear(straight_from_premultiplied(sum)), 1.0) * sum.a / float(TAPS * TAPS);
}

void main() {
    vec4 color = TAPS > 1 ? mean_of_pixel() : read(gl_FragCoord.xy);
    vec2 place = (gl_FragCoord.xy - spot.xy) / spot.zw;
    if (place != clamp(place, 0.0, 1.0)) color = vec4(0.0);
    if (STRAIGHT) color.rgb = straight_from_premultiplied(color);
    if (LINEAR_LIGHT) color.rgb = linear_from_srgb(color.rgb);
    result = color;
}
