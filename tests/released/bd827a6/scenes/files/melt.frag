void mainImage(out vec4 color, in vec2 pixel) {
    vec2 uv = pixel / iResolution.xy;
    float drip = 0.001 * dot(texture(iChannel0, uv).rgb, vec3(0.33));
    color = iFrame == 0 ? texture(iChannel1, uv) : texture(iChannel0, uv + vec2(0.0, drip));
}
