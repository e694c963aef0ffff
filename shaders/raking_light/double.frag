// One step up a blur pyramid: adds this level, weighted, to the enlarged sum of all the coarser levels.
#include "lib/smooth_read.glsl"

uniform sampler2D coarser, level;
uniform float coarser_weight, level_weight;
uniform vec2 target_size;
out vec4 result;

void main() {
    vec2 uv = gl_FragCoord.xy / target_size;
    result = coarser_weight * smooth_read(coarser, uv) + level_weight * texture(level, uv);
}
