// Converts the sums of linear radiance to the canvas. Applies exposure, bloom, a tone curve and the sRGB encoding.
// TONEMAP is an index into TONEMAPS in params.py.
#include "lib/color.glsl"
#include "lib/finish.glsl"

uniform sampler2D light, coverage, glow;
uniform vec2 region_origin;
uniform float samples, gain, bloom;
out vec4 result;

// Stephen Hill's fit of the ACES film look. Bright colours turn towards white instead of clipping.
vec3 aces(vec3 radiance) {
    const mat3 TO_ACES = mat3(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
    const mat3 FROM_ACES = mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
    vec3 v = TO_ACES * radiance * 1.6;  // the factor leaves middle grey roughly unchanged
    return FROM_ACES * ((v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.4329510) + 0.238081));
}

vec3 tone_mapped(vec3 radiance) {
    return clamp(TONEMAP == 0 ? aces(radiance) : TONEMAP == 1 ? radiance / (1.0 + radiance) : radiance, 0.0, 1.0);
}

// Interpolates with a cubic B-spline, built from four bilinear reads (Sigg and Hadwiger). With plain bilinear
// interpolation, the thumbnail's pixels would be visible.
vec3 glow_at(vec2 uv) {
    vec2 size = vec2(textureSize(glow, 0)), position = uv * size - 0.5, f = fract(position), g = 1.0 - f;
    vec2 w0 = g * g * g / 6.0, w3 = f * f * f / 6.0, w1 = 2.0 / 3.0 - f * f + 3.0 * w3, low = w0 + w1;
    vec2 a = (floor(position) - 0.5 + w1 / low) / size, b = (floor(position) + 1.5 + w3 / (1.0 - low)) / size;
    return mix(mix(texture(glow, b), texture(glow, vec2(a.x, b.y)), low.x),
               mix(texture(glow, vec2(b.x, a.y)), texture(glow, a), low.x), low.y).rgb;
}

void main() {
    vec2 pixel = pixel_from_fragment(gl_FragCoord);
    ivec2 texel = ivec2(pixel - region_origin);
    float alpha = TRANSPARENT ? texelFetch(coverage, texel, 0).a / samples : 1.0;
    vec3 radiance = max(texelFetch(light, texel, 0).rgb, 0.0) * gain / (samples * max(alpha, 1e-6));
    if (BLOOM) radiance += bloom * glow_at(pixel / frame_size);
    result = finish(vec4(srgb_from_linear(tone_mapped(radiance)), 1.0) * alpha);
}
