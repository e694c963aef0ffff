uniform vec3 tint;
uniform float gain;

void mainImage(out vec4 color, in vec2 pixel) {
    vec2 uv = pixel / iResolution.xy;
    vec4 sum = texture(iChannel0, uv) + texture(iChannel1, uv) + texture(iChannel2, uv) + texture(iChannel3, uv);
    color = vec4(halved(gain * tint * sum.rgb), 1.0);
}
