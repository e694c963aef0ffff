// For the vertex shaders that read the state texture, and cover a part of the frame with it.
#include "lib/frame.glsl"
#include "pose.glsl"

uniform sampler2D state;
uniform vec2 centre_pixel;
uniform float pool_drop;
uniform float turn_fraction, wash_fraction;  // how much of the palette's turn has passed, and how much its wash takes
uniform bool fills_canvas;                   // the region is everywhere

const vec4 EVERYWHERE = vec4(-1e6, -1e6, 1e6, 1e6);
const int GOING = FIRST_LOOK_TEXEL, COMING = GOING + LOOK_TEXELS;

// From 0 to 1 during a wash, and 1 between washes.
float wash_amount() {
    bool is_washing = state_texel(state, EASED_TEXEL).z > 0.5 && turn_fraction < wash_fraction;
    return is_washing ? turn_fraction / wash_fraction : 1.0;
}

mat4 four_texels(int first) {
    return mat4(
        state_texel(state, first), state_texel(state, first + 1), state_texel(state, first + 2), state_texel(state, first + 3));
}

vec2 pool_centre_of(Pose pose) {
    return 3.0 * MAX_SHIFT * pose.lean + vec2(0.0, pool_drop);
}

vec4 in_pixels(vec4 box) {
    return round(centre_pixel.xyxy + box * frame_size.y) + vec4(-2.0, -2.0, 2.0, 2.0);
}

// The intersection of two boxes. If it is empty, it has no width or no height.
vec4 within(vec4 box, vec4 outer) {
    vec2 low = clamp(box.xy, outer.xy, outer.zw);
    return vec4(low, clamp(box.zw, low, outer.zw));
}

// The box outside which there is only the ground.
vec4 light_box() {
    return fills_canvas ? EVERYWHERE : in_pixels(state_texel(state, TRAIL_BOX_TEXEL));
}

vec2 corner_of(vec4 box) {
    return mix(box.xy, box.zw, bvec2(gl_VertexID & 1, gl_VertexID >> 1));
}
