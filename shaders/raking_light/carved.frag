// For each column of each strip of ROWS rows in the packed maps, writes 1 if it differs from the flat wall, and otherwise 0.
#include "packed.glsl"

out float result;

// Values below these change no pixel, even in the deepest relief under the lowest light that params.py allows.
const vec4 FLAT_FORM = vec4(1e-4, 1e-4, 2e-3, 2e-3);
const vec4 LOW_HORIZON = vec4(0.17);

void main() {
    vec4 most = vec4(0.0);
    for (int row = 0; row < ROWS; row++) {
        uvec4 words = words_at(vec2(gl_FragCoord.x, floor(gl_FragCoord.y) * float(ROWS) + float(row) + 0.5));
        most = max(most, max(abs(upper_halves(words << 16)) / FLAT_FORM, upper_halves(words) / LOW_HORIZON));
    }
    result = any(greaterThan(HALF_BIAS * most, vec4(1.0))) ? 1.0 : 0.0;
}
