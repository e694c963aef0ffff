// Carves a user's height map. The map is smoothed by at most about half of one of its quantisation steps, which
// removes the contour lines and keeps the detail.
#include "sheet.glsl"
#include "lib/smooth_read.glsl"
#include "grain.glsl"

uniform sampler2D narrow, wide;
uniform float half_step, top;
out float result;

void main() {
    vec2 uv = gl_FragCoord.xy / target_size;
    float near = smooth_read(narrow, uv).r, change = smooth_read(wide, uv).r - near;
    // Where the wide blur differs by far more than a step, there is a real edge, which must not be smoothed.
    float height = near + change * (1.0 - smoothstep(half_step, 4.0 * half_step, abs(change)));
    result = with_grain(top * height, place_from_fragment(gl_FragCoord));
}
