// Draws the mouse cursor over the frame: a white arrow with a dark outline, and a ring around a click.
// The output is premultiplied. Positions are relative to the arrow's tip, in units of the arrow's height.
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

// The signed distance to the arrow's edge. It is negative inside, as decided by the even-odd rule.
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

vec4 outlined(float distance, float outline) {
    vec2 cover = clamp(0.5 - (distance - vec2(0.0, outline)) * arrow_pixels, 0.0, 1.0);
    return vec4(vec3(cover.x), max(cover.x, 0.85 * cover.y));
}

void main() {
    vec2 p = (pixel_from_fragment(gl_FragCoord) - tip_pixel) / arrow_pixels;
    vec4 ring = outlined(abs(length(p) - ring_radius) - 0.035, 0.03) * ring_opacity;
    vec4 arrow = outlined(distance_to_arrow(p), 0.065) * arrow_opacity;
    result = arrow + ring * (1.0 - arrow.a);
}
