// Finishes a buffer pass. A buffer stores its four floats exactly as they were written.
vec4 finished(vec4 color) {
    return color;
}
