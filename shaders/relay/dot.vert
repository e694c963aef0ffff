// Two quads for each crossing: around the dot that arrives, and around the dot that leaves.
// A dot slows down as it arrives, because its front starts from rest, and speeds up again as it leaves.
#include "relay/crossing.glsl"

flat out int axis;
flat out float place_x, strength, tail, halo_reach;

void main() {
    Crossing crossing;
    bool exists = read_crossing(quad_number() / 2, crossing), is_leaving = quad_number() % 2 == 1;
    vertical = crossing.is_vertical;
    axis = int(vertical);
    // Counted from the card's edge, and negative while the message is on the card.
    float seconds_away = is_leaving ? -(crossing.sent + crossing.duration) : crossing.sent;
    float outward = max(seconds_away, 0.0) / wire_seconds;
    float handed_over = smoothstep(0.0, 1.0, 1.0 + seconds_away / (FADE_SHARE * max(crossing.duration, 1e-6)));
    strength = handed_over * smoothstep(0.0, 0.3, 1.0 - outward);
    // A retired front never reaches the far wire, so a dot that has begun to form there dims with the front.
    if (is_leaving && is_retired(crossing)) strength *= visibility_of(crossing);

    float side = is_leaving ? crossing.direction : -crossing.direction;
    place_x = side * (half_span().x + (length_of_wire() + border_gap) * outward * outward);
    tail = -crossing.direction * (1e-3 + 0.6 * length_of_wire() * outward);
    halo_reach = 0.12;
    place_quad(place_x + 0.5 * tail, vec2(halo_reach + 0.5 * abs(tail), halo_reach), exists && strength > 0.0);
}
