// Covers the haze's target for one axis of messages, and lists the fronts along that axis.
// The first draw takes whichever axis has light. The second draws the vertical light only if both axes have some.
#include "relay/crossing.glsl"

uniform bool is_second_draw;
flat out int axis, front_count;
flat out vec4 front_x, front_direction, front_strength, front_reach;

void main() {
    bvec2 has_light = bvec2(false);
    Crossing crossing;
    for (int index = 0; read_crossing(index, crossing); index++) {
        if (crossing.sent > 0.0 || cooling * crossing.gone < -COLD) continue;
        has_light = bvec2(has_light.x || !crossing.is_vertical, has_light.y || crossing.is_vertical);
    }
    vertical = is_second_draw || !has_light.x;
    axis = int(vertical);

    mat4 fronts = mat4(0.0);
    int count = 0;
    for (int index = 0; read_crossing(index, crossing); index++) {
        if (!is_on_card(crossing) || crossing.is_vertical != vertical) continue;
        fronts = mat4(front_of(crossing), fronts[0], fronts[1], fronts[2]);
        count++;
    }
    fronts = transpose(fronts);
    front_count = min(count, MAX_FRONTS);
    front_x = fronts[0];
    front_direction = fronts[1];
    front_strength = fronts[2];
    front_reach = fronts[3];

    vec2 corner = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    gl_Position = vec4(is_second_draw && !all(has_light) ? vec2(2.0) : corner, 0.0, 1.0);
}
