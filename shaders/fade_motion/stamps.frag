// Adds eight stamps to the trail's sums: density, density times u, the leading edge, and the density that has colours of
// its own, all divided by SUM_RANGE. With COLORS, it adds those colours instead.
uniform sampler2D brush;
in vec4 places[4];
flat in vec4 weights[2], edges[2];
flat in vec2 along;
out vec4 result;

vec4 four_stamps(vec4 first_places, vec4 last_places, vec4 weight, vec4 edge, vec4 indexes) {
    mat4 texels = mat4(
        textureLod(brush, first_places.xy, 0.0), textureLod(brush, first_places.zw, 0.0),
        textureLod(brush, last_places.xy, 0.0), textureLod(brush, last_places.zw, 0.0));
    vec4 sum = texels * weight;
    return COLORS ? sum : vec4(sum.r, dot(transpose(texels)[0] * weight, indexes), (texels * edge).r, sum.g);
}

void main() {
    result = four_stamps(places[0], places[1], weights[0], edges[0], vec4(0.0, 1.0, 2.0, 3.0))
        + four_stamps(places[2], places[3], weights[1], edges[1], vec4(4.0, 5.0, 6.0, 7.0));
    if (!COLORS) result.y = dot(result.xy, along);
}
