// A rounded box under a Gaussian blur, in closed form and within about a level of the true convolution.
// Colour is premultiplied and sRGB-encoded, and is blended so, as browsers do.
//
// A blurred rectangle is the product of two blurred bands. A corner that is small beside the blur is a staircase of four
// rectangles, whose steps the blur hides (STAIRS). A large one is a blurred edge at its distance, pulled in by its
// curvature (ARCS). CLIP is 1 for outer shadows, which stay off the element, and -1 for inset ones, which stay on it.

flat in vec4 shape_box, shape_color, element_box;
flat in vec2 shape_edge;
flat in float element_radius;
out vec4 result;

// How far in each step lies, in radii: fitted for the least greatest error.
const vec4 STEPS = vec4(0.0, 0.11693, 0.36388, 0.70720);

// The normal distribution's integral less a half, for x in units of 3 sigma. Fitted to end there with no slope.
vec4 rise(vec4 x) {
    x = clamp(x, -1.0, 1.0);
    vec4 s = x * x;
    return x * (1.190479 + s * (-1.674760 + s * (1.768317 + s * (-1.024273 + s * 0.240237))));
}

vec4 band(vec4 half_width, float place) {
    return rise(half_width - place) + rise(half_width + place);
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

// Lengths are in units of 3 sigma from here on.
float stairs_cover(vec2 place, vec2 half_size, float radius) {
    vec4 across = band(half_size.x - radius * STEPS, place.x);
    vec4 down = band(half_size.y - radius * STEPS.wzyx, place.y);
    return dot(across, down - vec4(0.0, down.xyz));
}

float arcs_cover(vec2 place, vec2 half_size, float radius) {
    // A curved edge's half-way line moves in by sigma^2 / 2r. `curved` is how much of the edge near here is not straight.
    vec2 straight = half_size - radius;
    vec4 ends = rise(vec4(straight - place, straight + place));
    vec2 curved = 1.0 - ends.xy - ends.zw;
    float pull = curved.x * curved.y / (18.0 * max(radius, 1e-6));
    return 0.5 - rise(vec4(distance_outside(place, half_size, radius) + pull)).x;
}

void main() {
    vec2 place = abs(gl_FragCoord.xy - shape_box.xy), half_size = shape_box.zw;
    float radius = shape_edge.x, sigma = shape_edge.y;
    float cover = 0.0;
    if (STAIRS || ARCS) {
        float unit = inversesqrt(9.0 * (sigma * sigma + PIXEL_VARIANCE));
        float stairs = STAIRS ? stairs_cover(place * unit, half_size * unit, radius * unit) : 0.0;
        float arcs = ARCS ? arcs_cover(place * unit, half_size * unit, radius * unit) : 0.0;
        cover = STAIRS && ARCS ? (3.0 * radius * unit > WIDEST_STAIRS ? arcs : stairs) : stairs + arcs;
    }
    if (SHARP) cover = mix(sharp_cover(place, half_size, radius), cover, min(sigma / SHARP_SIGMA, 1.0));
    if (CLIP != 0) {
        float on_element = sharp_cover(abs(gl_FragCoord.xy - element_box.xy), element_box.zw, element_radius);
        cover = CLIP > 0 ? cover * (1.0 - on_element) : (1.0 - cover) * on_element;
    }
    result = shape_color * cover;
}
