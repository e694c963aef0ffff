// The slow reference renderer, which evaluates every copy at every pixel.
#include "composite.glsl"
#include "table.glsl"

uniform sampler2D copies;  // one column per copy, with three rows: centre and scale, weights, and blur
uniform sampler2D ink_table, color_table;
uniform vec2 mark_reach;

Trail trail_at(vec2 place) {
    Trail trail = Trail(vec4(0.0), vec4(0.0));
    for (int k = 0; k < textureSize(copies, 0).x; k++) {
        vec4 copy = texelFetch(copies, ivec2(k, 0), 0);
        vec4 weights = texelFetch(copies, ivec2(k, 1), 0);
        float ink;
        vec4 colors = vec4(0.0);
        if (BLURRED) {
            vec2 span = 1.0 - 1.0 / vec2(textureSize(ink_table, 0));
            vec2 reach = mark_reach * copy.zw;
            vec2 box = length(vec2(texelFetch(copies, ivec2(k, 2), 0).x, 1.0 / frame_size.y)) / reach;
            ink = mean_over(ink_table, span, (place - copy.xy) / reach, box).r;
            if (OWN_COLORS) colors = mean_over(color_table, span, (place - copy.xy) / reach, box);
        } else {
            ink = mask_at(core_mask, place - copy.xy, core_size * copy.zw).r;
            if (OWN_COLORS) colors = mask_at(core_colors, place - copy.xy, core_size * copy.zw);
        }
        trail.sums += vec4(ink, ink, ink, colors.a) * weights.xyzx;
        trail.colors += colors * weights.w;
    }
    return trail;
}
