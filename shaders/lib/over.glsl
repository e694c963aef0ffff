// Composites premultiplied colours.
vec4 over(vec4 above, vec4 below) {
    return above + below * (1.0 - above.a);
}
