// Interpolates the trail between the fields of two ticks.
uniform sampler2D previous, latest;
uniform float progress;
out float result;

void main() {
    ivec2 cell = ivec2(gl_FragCoord.xy);
    result = mix(texelFetch(previous, cell, 0).x, texelFetch(latest, cell, 0).x, progress);
}
