// Goes ahead of the user's code, and so out of reach of their macros. Their code sees what a browser would show it:
// the output's pixels, counted from the bottom left, whichever tile of samples is drawn and whichever way up.
uniform vec2 lightrender_coord_scale;
uniform vec2 lightrender_coord_origin;
uniform vec2 lightrender_picture_size;

out vec4 lightrender_result;
vec4 lightrender_color = vec4(0.0);  // their gl_FragColor

vec4 lightrender_frag_coord() {
    return vec4(gl_FragCoord.xy * lightrender_coord_scale + lightrender_coord_origin, gl_FragCoord.zw);
}

vec2 lightrender_pixel() {
    return lightrender_frag_coord().xy;
}

// What a vertex shader hands on for a quad that covers the picture.
vec2 lightrender_uv() {
    return lightrender_pixel() / lightrender_picture_size;
}

void lightrender_run();

void main() {
    lightrender_run();
    lightrender_result = lightrender_finished(lightrender_color);
}
