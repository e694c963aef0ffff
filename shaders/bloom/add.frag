// Adds three glows of linear light to the picture with a screen blend, which approaches white and never clips.
#include "lib/fast_color.glsl"
#include "lib/finish.glsl"
#include "lib/patch.glsl"

uniform sampler2D source, tight, middle, wide;
uniform vec4 box, tight_box, middle_box, wide_box;
uniform float strength;
out vec4 result;

// The eye is sensitive to faint light on black, so the wider glows have smaller weights.
const vec3 WEIGHTS = vec3(0.55, 0.35, 0.3);

void main() {
    vec2 pixel = pixel_from_fragment(gl_FragCoord);
    vec4 color = texelFetch(source, ivec2(pixel - box.xy), 0);
    vec3 glow = WEIGHTS.x * patch_at(tight, tight_box, pixel).rgb + WEIGHTS.y * patch_at(middle, middle_box, pixel).rgb
        + WEIGHTS.z * patch_at(wide, wide_box, pixel).rgb;
    glow = 1.0 - exp(-strength * glow);
    vec3 light = fast_linear_from_srgb(color.rgb);
    vec3 lit = fast_srgb_from_linear(light + glow * (1.0 - light));
    // Over transparent pixels, use the smallest alpha that can hold the glow.
    result = finish(vec4(lit, max(color.a, max(lit.r, max(lit.g, lit.b)))));
}
