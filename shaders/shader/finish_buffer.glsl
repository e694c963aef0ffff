// A buffer holds any four floats, just as they were written.
vec4 finished(vec4 color) {
    return color;
}
