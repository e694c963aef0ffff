// Covers the cells of `light_box`, and passes the pose and one look on to light.frag.
// During a wash, the first draw has the going look, and a second one adds the coming look.
#pragma few_vertices
#include "regions.glsl"

uniform vec4 grid_from_pixel;  // a scale and a shift, into the target's texture coordinates
uniform vec2 cell;
uniform float glow_shift;
uniform bool is_second_look;

flat out mat4 trail_look_texels, look_texels;
flat out mat3 word_from_frame;
flat out vec4 shifts;  // of the pool of light, and of the glow
flat out vec2 wash;    // its amount, and 1 for the coming look

void main() {
    Pose pose = stored_pose(state);
    word_from_frame = inverse(frame_from_word(pose.lean));
    shifts = vec4(pool_centre_of(pose), -glow_shift * pose.lean);

    float amount = wash_amount();
    bool is_coming = is_second_look || amount >= 1.0;
    wash = vec2(amount, is_coming);
    trail_look_texels = four_texels(is_coming ? COMING : GOING);
    look_texels = four_texels((is_coming ? COMING : GOING) + 4);

    vec4 box = light_box() + 1.5 * vec4(-cell, cell);
    box = within(box * grid_from_pixel.xyxy + grid_from_pixel.zwzw, vec4(0.0, 0.0, 1.0, 1.0));
    gl_Position = vec4(is_second_look && amount >= 1.0 ? vec2(0.0) : 2.0 * corner_of(box) - 1.0, 0.0, 1.0);
}
