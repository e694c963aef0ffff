// A narrow quad around each front on the card.
#include "relay/crossing.glsl"

uniform float line, line_width, wobble;
flat out int axis;
flat out float place_x, strength, reach, halo_reach;

const float MAX_BEND = 0.04;  // per unit of wobble: nearly five standard deviations of the noise

void main() {
    Crossing crossing;
    int earlier = 0, index = 0;
    for (; read_crossing(index, crossing); index++) {
        earlier += int(is_on_card(crossing));
        if (earlier > quad_number()) break;
    }
    vertical = crossing.is_vertical;
    axis = int(vertical);
    bool is_drawn = earlier > quad_number();
    vec4 front = is_drawn ? front_of(crossing) : vec4(0.0);
    place_x = front.x;
    strength = front.z * line;
    reach = front.w;
    halo_reach = 0.022 + 2.5 * line_width;
    place_quad(place_x, vec2(halo_reach + MAX_BEND * wobble, half_span().y), is_drawn);
}
