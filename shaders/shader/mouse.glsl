// Reads the result of mouse.frag, for the user's variables that follow the pointer.
uniform usampler2D lightrender_mouse_state;

vec4 lightrender_mouse_texel(int column) {
    return uintBitsToFloat(texelFetch(lightrender_mouse_state, ivec2(column, 0), 0));
}
