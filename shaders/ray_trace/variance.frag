// Writes each pixel's sum of radiance together with an estimate of its variance. The two halves of a pixel's samples
// differ only by noise, never by detail in the picture. One such difference is a poor estimate, so nine are averaged.
uniform sampler2D light, guides;
uniform ivec2 size;
out vec4 result;

float variance_at(int x, int y) {
    float difference = texelFetch(guides, clamp(ivec2(gl_FragCoord.xy) + ivec2(x, y), ivec2(0), size - 1), 0).z;
    return difference * difference;
}

float row_at(int y) {
    return variance_at(-1, y) + variance_at(0, y) + variance_at(1, y);
}

void main() {
    // An isolated bright pixel keeps its full variance. Otherwise the denoiser would mistake it for detail.
    float variance = max((row_at(-1) + row_at(0) + row_at(1)) / 9.0, variance_at(0, 0));
    result = vec4(texelFetch(light, ivec2(gl_FragCoord.xy), 0).rgb, variance);
}
