// A quad for the horizontal wires, and one for the vertical wires. The wires along an axis show while it has recent
// messages, and the horizontal wires also show while neither axis has any.
#include "relay/crossing.glsl"

uniform float wire_stay_seconds, wire_fade_seconds;
flat out int axis;
flat out float opacity, wire_length, socket_radius;

void main() {
    vec2 used = vec2(0.0);
    Crossing crossing;
    for (int index = 0; read_crossing(index, crossing); index++) {
        float age = wire_seconds - crossing.sent;
        float shown = smoothstep(0.0, wire_fade_seconds, min(age, wire_stay_seconds - age));
        used = max(used, crossing.is_vertical ? vec2(0.0, shown) : vec2(shown, 0.0));
    }
    axis = quad_number();
    vertical = axis == 1;
    opacity = vertical ? used.y : max(used.x, 1.0 - used.y);
    wire_length = length_of_wire();
    socket_radius = 0.011;
    place_quad(0.0, vec2(turned(centre_pixel).x / side_pixels, socket_radius + border_width), opacity > 0.0);
}
