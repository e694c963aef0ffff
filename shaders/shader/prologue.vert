// Comes before the user's vertex shader. That shader positions vertices in the whole picture, with y up, and this
// code then moves them into the tile that is being drawn.
uniform vec2 lightrender_coord_scale;
uniform vec2 lightrender_coord_origin;
uniform vec2 lightrender_picture_size;
uniform vec2 lightrender_tile_size;

void lightrender_user_main();

void main() {
    lightrender_user_main();
#ifdef lightrender_CHECKS_LOOPS
    lightrender_check_loops();
#endif
    float w = gl_Position.w;
    vec2 pixel = 0.5 * (gl_Position.xy + w) * lightrender_picture_size;
    vec2 in_tile = (pixel - w * lightrender_coord_origin) / lightrender_coord_scale;
    gl_Position.xy = 2.0 * in_tile / lightrender_tile_size - w;
}
