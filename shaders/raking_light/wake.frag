// Turns the trail into wakefulness: 0 where the relief lies flat, and 1 where it is deep under a low light.
// Each texel is a corner of the trail's cells, and holds the four cells that meet
// there, in row order, so that plaster.glsl can interpolate them from one read.
uniform sampler2D trail;
uniform float awake;
out vec4 result;

float cell(int column, int row) {
    return texelFetch(trail, ivec2(column, row), 0).r;
}

void main() {
    ivec2 corner = ivec2(gl_FragCoord.xy);
    ivec2 low = max(corner - 1, 0), high = min(corner, textureSize(trail, 0) - 1);
    vec4 cells = vec4(cell(low.x, low.y), cell(high.x, low.y), cell(low.x, high.y), cell(high.x, high.y));
    vec4 woken = pow(max(smoothstep(0.0, 0.3, cells) * smoothstep(0.0, 1.0, cells), 1e-20), vec4(0.7));
    result = mix(woken, vec4(1.0), awake);
}
