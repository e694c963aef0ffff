// Comes before the user's fragment shader, so that its macros cannot affect this code. The user's code gets the same
// coordinates as in a browser: output pixels from the bottom left, whichever tile is drawn and however it is sampled.
uniform vec2 lightrender_coord_scale;
uniform vec2 lightrender_coord_origin;
uniform vec2 lightrender_picture_size;

out vec4 lightrender_result;
vec4 lightrender_color = vec4(0.0);  // the user's gl_FragColor

vec4 lightrender_frag_coord() {
    return vec4(gl_FragCoord.xy * lightrender_coord_scale + lightrender_coord_origin, gl_FragCoord.zw);
}

vec2 lightrender_pixel() {
    return lightrender_frag_coord().xy;
}

// The texture coordinate that a vertex shader would pass on for a quad that covers the picture.
vec2 lightrender_uv() {
    return lightrender_pixel() / lightrender_picture_size;
}

void lightrender_run();

void main() {
    lightrender_run();
#ifdef lightrender_CHECKS_LOOPS
    lightrender_check_loops();
#endif
    lightrender_result = lightrender_finished(lightrender_color);
}
