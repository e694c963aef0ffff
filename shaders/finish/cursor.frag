// The pointer for demos: a white arrow with a dark rim, and a ring where it presses. Premultiplied, drawn over the frame.
// Lengths are in arrow heights from its tip.
#include "lib/frame.glsl"

uniform vec2 tip_pixel;
uniform float arrow_pixels;
uniform float arrow_opacity;
uniform float ring_radius;
uniform float ring_opacity;
out vec4 result;

const int CORNERS = 7;
const vec2 ARROW[CORNERS] = vec2[](
    vec2(0.0, 0.0), vec2(0.0, 0.86), vec2(0.2, 0.68), vec2(0.34, 1.0), vec2(0.48, 0.94), vec2(0.35, 0.62), vec2(0.62, 0.62));

// Negative inside, by the even-odd rule.
float distance_to_arrow(vec2 p) {
    float nearest = 1e3;
    bool inside = false;
    for (int i = 0; i < CORNERS; i++) {
        vec2 from = p - ARROW[i], edge = ARROW[(i + 1) % CORNERS] - ARROW[i];
        nearest = min(nearest, length(from - edge * clamp(dot(from, edge) / dot(edge, edge), 0.0, 1.0)));
        if ((from.y >= 0.0) != (from.y >= edge.y) && from.x < edge.x * from.y / edge.y) inside = !inside;
    }
    return inside ? -nearest : nearest;
}

vec4 rimmed(float distance, float rim) {
    vec2 cover = clamp(0.5 - (distance - vec2(0.0, rim)) * arrow_pixels, 0.0, 1.0);
    return vec4(vec3(cover.x), max(cover.x, 0.85 * cover.y));
}

void main() {
    vec2 p = (pixel_from_fragment(gl_FragCoord) - tip_pixel) / arrow_pixels;
    vec4 ring = rimmed(abs(length(p) - ring_radius) - 0.035, 0.03) * ring_opacity;
    vec4 arrow = rimmed(distance_to_arrow(p), 0.065) * arrow_opacity;
    result = arrow + ring * (1.0 - arrow.a);
}
