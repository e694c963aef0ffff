// The mean of a mark over a box, from its summed-area table. Coordinates within the mark run from -1 to 1.
// `span` is the part of the table that lies between the centres of its first and last texels.
vec4 mean_over(sampler2D table, vec2 span, vec2 place, vec2 box) {
    vec2 least = 0.5 + 0.5 * span * (place - 0.5 * box);
    vec2 most = 0.5 + 0.5 * span * (place + 0.5 * box);
    vec4 left = texture(table, vec2(least.x, most.y)) - texture(table, least);
    vec4 right = texture(table, most) - texture(table, vec2(most.x, least.y));
    return (right - left) * (4.0 / (box.x * box.y));
}
