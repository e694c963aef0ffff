// Composites a layer's picture onto its parent: transformed, bordered, clipped to its box, masked and faded.
// Colours are premultiplied and sRGB-encoded. The hardware blends a normal layer. Any other blend mode reads the
// backdrop, and so does a filter, which REPLACES what it covers.
#include "lib/frame.glsl"
#include "compose/blend.glsl"

uniform sampler2D picture, mask, backdrop;
uniform mat3 uv_from_pixel;
uniform vec2 picture_size;
uniform vec2 uv_per_sample;  // the area of the picture that one sample covers
uniform mat3 box_from_pixel;  // gives samples from the centre of the layer's box, along the box's own axes
uniform vec2 half_size;
uniform float radius, opacity, border_width;
uniform vec4 border_color, tint;
uniform vec3 wipe;  // in the box: where the visible part begins and ends, and the width of its soft edge
out vec4 result;

// The mean of TAPS x TAPS linear reads, spread over one sample.
vec4 read_box(sampler2D source, vec2 uv) {
    vec4 sum = vec4(0.0);
    for (int i = 0; i < TAPS * TAPS; i++) {
        vec2 offset = (vec2(i % TAPS, i / TAPS) + 0.5) / float(TAPS) - 0.5;
        sum += textureLod(source, uv + offset * uv_per_sample, 0.0);
    }
    return sum / float(TAPS * TAPS);
}

// A Catmull-Rom filter in five linear reads. The two middle texels of each axis share one read, and the four corners
// are left out because their weights are under 0.6%.
vec4 read_cubic(sampler2D source, vec2 uv) {
    vec2 position = uv * picture_size - 0.5;
    vec2 f = fract(position);
    vec2 before = -0.5 * f * (1.0 - f) * (1.0 - f);
    vec2 after = -0.5 * f * f * (1.0 - f);
    vec2 middle = 1.0 - before - after;
    vec2 second = f * (0.5 + f * (2.0 - 1.5 * f));  // the weight of the second middle texel
    vec2 texel = 1.0 / picture_size;
    vec2 first_uv = (position - f + 0.5) * texel;
    vec2 middle_uv = first_uv + second / middle * texel;
    vec2 before_uv = first_uv - texel, after_uv = first_uv + 2.0 * texel;
    vec4 sum = textureLod(source, middle_uv, 0.0) * (middle.x * middle.y)
        + textureLod(source, vec2(before_uv.x, middle_uv.y), 0.0) * (before.x * middle.y)
        + textureLod(source, vec2(after_uv.x, middle_uv.y), 0.0) * (after.x * middle.y)
        + textureLod(source, vec2(middle_uv.x, before_uv.y), 0.0) * (middle.x * before.y)
        + textureLod(source, vec2(middle_uv.x, after_uv.y), 0.0) * (middle.x * after.y);
    vec2 outer = before + after;
    return clamp(sum / (1.0 - outer.x * outer.y), 0.0, 1.0);
}

vec4 read(sampler2D source, vec2 uv) {
    return CUBIC ? read_cubic(source, uv) : read_box(source, uv);
}

// How much of a sample lies more than `inset` inside the box, from Inigo Quilez's distance formula for a rounded box.
float box_coverage(vec2 place, float inset) {
    float curve = max(radius - inset, 0.0);
    vec2 corner = abs(place) - half_size + inset + curve;
    float distance = length(max(corner, 0.0)) + min(max(corner.x, corner.y), 0.0) - curve;
    return clamp(0.5 - distance, 0.0, 1.0);
}

void main() {
    vec3 pixel = vec3(pixel_from_fragment(gl_FragCoord), 1.0);
    vec2 uv = (uv_from_pixel * pixel).xy;
    vec4 color = read(picture, uv);
    if (TINTED) color = tint * color.a;
    float coverage = opacity;
    if (CLIPPED) {
        vec2 place = (box_from_pixel * pixel).xy;
        float inside = box_coverage(place, 0.0);
        if (BORDERED) {
            vec4 border = border_color * (1.0 - box_coverage(place, border_width) / max(inside, 1e-4));
            color = border + color * (1.0 - border.a);
        }
        coverage *= inside;
        coverage *= smoothstep(0.0, wipe.z, place.x - wipe.x) * smoothstep(0.0, wipe.z, wipe.y - place.x);
    }
    if (MASKED) coverage *= read(mask, uv).a;
    if (BLEND == NORMAL && !REPLACES) {
        result = color * coverage;
        return;
    }
    vec4 below = texelFetch(backdrop, ivec2(gl_FragCoord.xy), 0);
    result = BLEND == NORMAL ? mix(below, color, coverage) : blended(below, color * coverage);
}
