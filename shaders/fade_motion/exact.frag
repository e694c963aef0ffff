// The reference: every copy at every pixel.
#include "composite.glsl"

uniform sampler2D copies;  // a column for each: centre and scale, then weights

vec3 trail_sums(vec2 place) {
    vec3 sums = vec3(0.0);
    for (int k = 0; k < textureSize(copies, 0).x; k++) {
        vec4 copy = texelFetch(copies, ivec2(k, 0), 0);
        sums += mask_at(core_mask, place - copy.xy, core_size * copy.zw).r * texelFetch(copies, ivec2(k, 1), 0).rgb;
    }
    return sums;
}
