// An ISF vertex shader calls this first. It sets up the corners of a quad that covers the picture.
void isf_vertShaderInit() {
    isf_FragNormCoord = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(2.0 * isf_FragNormCoord - 1.0, 0.0, 1.0);
}
