// Adds one run of copies to the `sums` of composite.glsl's Trail or, with COLORS, to its `colors`.
#include "table.glsl"

uniform sampler2D table;
in vec2 place, moved;
flat in vec2 table_span, least_box;
flat in vec4 weights;
out vec4 result;

void main() {
    vec4 mean = mean_over(table, table_span, place, max(abs(moved), least_box));
    result = COLORS ? mean * weights.w : mean.rrrg * weights.xyzx;
}
