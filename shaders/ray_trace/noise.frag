// Sets each pixel's sum of radiance beside an estimate of its variance. Two halves of the samples differ by noise
// alone, never by detail in the picture; one such difference says little, so nine are averaged.
uniform sampler2D light, notes;
uniform ivec2 size;
out vec4 result;

float variance_at(int x, int y) {
    float difference = texelFetch(notes, clamp(ivec2(gl_FragCoord.xy) + ivec2(x, y), ivec2(0), size - 1), 0).z;
    return difference * difference;
}

float row_at(int y) {
    return variance_at(-1, y) + variance_at(0, y) + variance_at(1, y);
}

void main() {
    // A lone bright speck keeps all of its own, or it would pass for detail.
    float variance = max((row_at(-1) + row_at(0) + row_at(1)) / 9.0, variance_at(0, 0));
    result = vec4(texelFetch(light, ivec2(gl_FragCoord.xy), 0).rgb, variance);
}
