// Extracts the parts that are bright enough to glow, at half the size. It reads premultiplied sRGB and writes linear light.
#include "lib/color.glsl"

uniform sampler2D source;
uniform float threshold;
out vec4 result;

void main() {
    vec3 color = textureLod(source, 2.0 * gl_FragCoord.xy / vec2(textureSize(source, 0)), 0.0).rgb;
    // Brightness is the strongest channel, so that a saturated colour glows as much as white and keeps its hue.
    float share = smoothstep(threshold, 1.0, max(color.r, max(color.g, color.b)));
    result = vec4(linear_from_srgb(color) * share, 0.0);
}
