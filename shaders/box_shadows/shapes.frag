// Computes the Gaussian blur of a rounded box in closed form, to within about one level of the true convolution.
// Colours are premultiplied and sRGB-encoded, and are blended in that form, as browsers do.
//
// A blurred rectangle is the product of a blurred horizontal and a blurred vertical band. Corners need one of two
// approximations. If the radius is small compared with the blur, the box is a union of four rectangles, whose steps the
// blur hides (STAIRS). If it is large, the corner is a blurred straight edge at the same distance, moved inwards to
// allow for its curvature (ARCS). SHARP handles shapes with almost no blur.
//
// CLIP is 1 for outer shadows, which are hidden under the element, and -1 for inset shadows, which show only on it.

flat in vec4 shape_box, shape_color, element_box;
flat in float shape_radius, element_radius;
flat in vec4 half_widths, half_heights;
flat in float unit, curvature, softness;
out vec4 result;

// The normal CDF minus 0.5, for x from -1 to 1 in units of 3 sigma. The polynomial is fitted to be flat at both ends.
vec4 centred_cdf(vec4 x) {
    vec4 s = x * x;
    return x * (1.190479 + s * (-1.674760 + s * (1.768317 + s * (-1.024273 + s * 0.240237))));
}

// The coverage of four blurred bands at a distance from their centre. Neither argument may be negative.
vec4 band(vec4 half_width, float offset) {
    return centred_cdf(clamp(half_width - offset, -1.0, 1.0)) + centred_cdf(min(half_width + offset, 1.0));
}

// The signed distance to a rounded box. `offset` counts from the box's centre, and is folded so that x and y are positive.
float distance_outside(vec2 offset, vec2 half_size, float radius) {
    vec2 past = offset - half_size + radius;
    return length(max(past, 0.0)) + min(max(past.x, past.y), 0.0) - radius;
}

float sharp_coverage(vec2 offset, vec2 half_size, float radius) {
    vec2 overlap = clamp(half_size + 0.5 - offset, vec2(0.0), min(2.0 * half_size, 1.0));
    return min(overlap.x * overlap.y, max(0.5 - distance_outside(offset, half_size, radius), 0.0));
}

float blurred_coverage(vec2 offset, vec2 half_size, float radius) {
    vec4 across = band(half_widths, offset.x * unit);
    vec4 down = band(half_heights, offset.y * unit);
    float stairs = dot(across, down - vec4(0.0, down.xyz));

    // For a shape with arcs, the bands span only its straight sides. So this is the fraction of the nearby edge that is curved.
    float curved = (1.0 - across.x) * (1.0 - down.x);
    float outside = distance_outside(offset, half_size, radius) * unit + curved * curvature;
    float arcs = 0.5 - centred_cdf(vec4(clamp(outside, -1.0, 1.0))).x;

    if (STAIRS && ARCS) return curvature > 0.0 ? arcs : stairs;
    return ARCS ? arcs : stairs;
}

void main() {
    vec2 offset = abs(gl_FragCoord.xy - shape_box.xy), half_size = shape_box.zw;
    float coverage = SHARP ? sharp_coverage(offset, half_size, shape_radius) : 0.0;
    if (STAIRS || ARCS) {
        float blurred = blurred_coverage(offset, half_size, shape_radius);
        coverage = SHARP ? mix(coverage, blurred, softness) : blurred;
    }
    if (CLIP != 0) {
        float on_element = sharp_coverage(abs(gl_FragCoord.xy - element_box.xy), element_box.zw, element_radius);
        coverage = CLIP > 0 ? coverage * (1.0 - on_element) : (1.0 - coverage) * on_element;
    }
    result = shape_color * coverage;
}
