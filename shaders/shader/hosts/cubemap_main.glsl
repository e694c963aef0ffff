// Draws one face of a Cubemap pass. The user's macros apply here, so the names are long to avoid clashes.
#version 300 es
uniform mat3 cubemap_face_axes;  // right, up and forward
varying vec2 cubemap_face_place;

void main() {
    vec3 cubemap_direction = cubemap_face_axes * vec3(2.0 * cubemap_face_place - 1.0, 1.0);
    mainCubemap(gl_FragColor, vec2(gl_FragCoord), vec3(0.0), normalize(cubemap_direction));
}
