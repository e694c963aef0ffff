// Draws the wires from the frame's sides to the card. Each ends in a small socket on the outer border.
#include "relay/card.glsl"

uniform vec4 border_color;
flat in int axis;
flat in float opacity, wire_length, socket_radius;
out vec4 result;

void main() {
    vertical = axis == 1;
    vec2 p = abs(point_from_fragment(gl_FragCoord)) - vec2(half_span().x + border_gap, 0.0);
    float wire = (cover(p.y - 0.75 * border_width) - cover(p.y + 0.75 * border_width)) * cover(-p.x);
    wire *= 1.0 - smoothstep(0.35, 1.0, p.x / wire_length);
    result = border_color * opacity * max(wire, cover(length(p) - socket_radius));
}
