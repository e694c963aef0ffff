// The built-in declarations of a gl-transition. Both pictures are premultiplied, so that mixing transparent shots
// leaves no dark fringe.
uniform float progress;
uniform float ratio;
uniform sampler2D transition_from;
uniform sampler2D transition_to;
varying vec2 transition_uv;

vec4 getFromColor(vec2 uv) {
    return texture2D(transition_from, uv);
}

vec4 getToColor(vec2 uv) {
    return texture2D(transition_to, uv);
}
