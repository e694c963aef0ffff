// Dithers and rounds a picture back to 8 bits after layers were composited over it in 16 bits. `before` and `after` are
// the picture without and with those layers. Pixels that the layers did not change keep their exact values.
#include "lib/finish.glsl"

uniform sampler2D before, after;
out vec4 result;

void main() {
    vec4 color = own_texel(after, gl_FragCoord);
    vec3 change = color.rgb - own_texel(before, gl_FragCoord).rgb;
    float touched = smoothstep(0.0, 0.5 / 255.0, max(abs(change.r), max(abs(change.g), abs(change.b))));
    result = finish(color, touched * would_band(vec4(change, 0.0)));
}
