// Converts the user's colour, which may be out of range, to the premultiplied colour that a canvas holds.
uniform float min_alpha;  // 1 makes the result opaque, as on Shadertoy, and 0 keeps the user's alpha
uniform float min_weight;  // 1 leaves the colour unchanged, and 0 multiplies it by the alpha

vec4 premultiplied(vec4 color) {
    color = clamp(color, 0.0, 1.0);
    return vec4(color.rgb * max(color.a, min_weight), max(color.a, min_alpha));
}
