// A user's height map. It is softened only as far as its own steps: a smooth surface that stays within half a step of
// every pixel has no contours and keeps the detail.
#include "sheet.glsl"
#include "smooth_read.glsl"
#include "grain.glsl"

uniform sampler2D narrow, wide;
uniform float half_step, top;
out float result;

void main() {
    vec2 uv = gl_FragCoord.xy / target_size;
    float near = smooth_read(narrow, uv).r, change = smooth_read(wide, uv).r - near;
    // Where the two differ by far more than a step there is an edge, and the wide blur knows nothing of the slope.
    float height = near + change * (1.0 - smoothstep(half_step, 4.0 * half_step, abs(change)));
    result = with_grain(top * height, place_from_fragment(gl_FragCoord));
}
