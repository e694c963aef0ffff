uniform float slats; // = 12.0

vec4 transition(vec2 uv) {
    float open = smoothstep(-0.05, 0.0, 1.55 * progress - 0.5 * uv.x - fract(uv.x * slats) - 0.05);
    return mix(getFromColor(uv), getToColor(uv), open);
}
