// Adds a narrow and a wide blur of the strokes into one premultiplied glow, which saturates gently.
#include "lib/patch.glsl"

uniform sampler2D narrow, wide;
uniform vec4 narrow_box, wide_box;
uniform vec2 gains, haze_size;
uniform float edge_fade;  // the glow dies away over this many texels at the frame's edge, so that no box shows round it
out vec4 result;

const float HAZE_HEADROOM = 4.0;  // strokes are stored this much fainter, because the target clips at 1

void main() {
    vec2 texel = gl_FragCoord.xy;
    vec4 light = HAZE_HEADROOM * (gains.x * patch_at(narrow, narrow_box, texel) + gains.y * patch_at(wide, wide_box, texel));
    vec2 fade = smoothstep(0.0, 1.0, (min(texel, haze_size - texel) - 0.499) / max(edge_fade, 1e-4));
    result = light / max(light.a, 1e-6) * (1.0 - exp(-light.a)) * fade.x * fade.y;
}
