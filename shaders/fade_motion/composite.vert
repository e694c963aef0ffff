// Covers one region with four quads around the next region, and passes the pose and the looks on to composite.frag.
#pragma few_vertices
#include "regions.glsl"

uniform float pool_radius;
uniform bool has_ground;  // the canvas already has the ground, apart from the pool of light

flat out mat4 going_texels, coming_texels;
flat out mat3 word_from_frame;
flat out vec2 pool_centre;
flat out float wash, grain;

void main() {
    Pose pose = stored_pose(state);
    word_from_frame = inverse(frame_from_word(pose.lean));
    pool_centre = pool_centre_of(pose);
    wash = wash_amount();
    coming_texels = four_texels(COMING + 4);
    going_texels = four_texels(GOING + 4);
    grain = mix(going_texels[1].a, coming_texels[1].a, wash);

    vec4 word = in_pixels(state_texel(state, WORD_BOX_TEXEL)), trail = light_box();
    vec4 ground = has_ground ? in_pixels(pool_centre.xyxy + pool_radius * vec4(-1.0, -1.0, 1.0, 1.0)) : EVERYWHERE;
    vec4 outer = fills_canvas ? EVERYWHERE : WITH_CORE ? word : WITH_LIGHT ? trail : ground;
    outer = within(outer, vec4(tile_origin, tile_origin + tile_size));
    vec4 hole = fills_canvas || WITH_CORE ? outer.zwzw : within(WITH_LIGHT ? word : trail, outer);

    vec4 quad = gl_InstanceID == 0 ? vec4(outer.xyz, hole.y)
        : gl_InstanceID == 1 ? vec4(outer.x, hole.w, outer.zw)
        : gl_InstanceID == 2 ? vec4(outer.x, hole.y, hole.x, hole.w)
        : vec4(hole.z, hole.y, outer.z, hole.w);
    gl_Position = clip_from_pixel(corner_of(quad));
}
