// A rounded box under a Gaussian blur, in closed form and within about a level of the true convolution.
// Colour is premultiplied and sRGB-encoded, and is blended so, as browsers do.
//
// A blurred rectangle is the product of two blurred bands. A corner that is small beside the blur is a staircase of four
// rectangles, whose steps the blur hides (STAIRS). A large one is a blurred edge at its distance, pulled in by its
// curvature (ARCS). CLIP is 1 for outer shadows, which stay off the element, and -1 for inset ones, which stay on it.

flat in vec4 shape_box, shape_color, element_box;
flat in float shape_radius, element_radius;
flat in vec4 half_widths, half_heights;
flat in float unit, curvature, softness;
out vec4 result;

// The normal distribution's integral less a half, for x from -1 to 1 in units of 3 sigma. Fitted to end with no slope.
vec4 rise(vec4 x) {
    vec4 s = x * x;
    return x * (1.190479 + s * (-1.674760 + s * (1.768317 + s * (-1.024273 + s * 0.240237))));
}

// Neither argument is negative.
vec4 band(vec4 half_width, float place) {
    return rise(clamp(half_width - place, -1.0, 1.0)) + rise(min(half_width + place, 1.0));
}

// `place` is folded into the quarter where x and y are positive.
float distance_outside(vec2 place, vec2 half_size, float radius) {
    vec2 past = place - half_size + radius;
    return length(max(past, 0.0)) + min(max(past.x, past.y), 0.0) - radius;
}

float sharp_cover(vec2 place, vec2 half_size, float radius) {
    vec2 overlap = clamp(half_size + 0.5 - place, vec2(0.0), min(2.0 * half_size, 1.0));
    return min(overlap.x * overlap.y, max(0.5 - distance_outside(place, half_size, radius), 0.0));
}

float blurred_cover(vec2 place, vec2 half_size, float radius) {
    vec4 across = band(half_widths, place.x * unit);
    vec4 down = band(half_heights, place.y * unit);
    float stairs = dot(across, down - vec4(0.0, down.xyz));

    // The bands of a shape with arcs are its straight sides, so this is how much of the edge near here is not straight.
    float curved = (1.0 - across.x) * (1.0 - down.x);
    float outside = distance_outside(place, half_size, radius) * unit + curved * curvature;
    float arcs = 0.5 - rise(vec4(clamp(outside, -1.0, 1.0))).x;

    if (STAIRS && ARCS) return curvature > 0.0 ? arcs : stairs;
    return ARCS ? arcs : stairs;
}

void main() {
    vec2 place = abs(gl_FragCoord.xy - shape_box.xy), half_size = shape_box.zw;
    float cover = SHARP ? sharp_cover(place, half_size, shape_radius) : 0.0;
    if (STAIRS || ARCS) {
        float blurred = blurred_cover(place, half_size, shape_radius);
        cover = SHARP ? mix(cover, blurred, softness) : blurred;
    }
    if (CLIP != 0) {
        float on_element = sharp_cover(abs(gl_FragCoord.xy - element_box.xy), element_box.zw, element_radius);
        cover = CLIP > 0 ? cover * (1.0 - on_element) : (1.0 - cover) * on_element;
    }
    result = shape_color * cover;
}
