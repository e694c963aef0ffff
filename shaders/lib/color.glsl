// The sRGB transfer function of IEC 61966-2-1, and HSL as CSS defines it.
vec3 linear_from_srgb(vec3 encoded) {
    return mix(encoded / 12.92, pow((max(encoded, 0.0) + 0.055) / 1.055, vec3(2.4)), greaterThan(encoded, vec3(0.04045)));
}

vec3 srgb_from_linear(vec3 light) {
    return mix(light * 12.92, 1.055 * pow(max(light, 1e-6), vec3(1.0 / 2.4)) - 0.055, greaterThan(light, vec3(0.0031308)));
}

// Hue is in turns. The arguments are vectors so that each output channel can come from a different HSL colour.
vec3 srgb_from_hsl(vec3 hue, vec3 saturation, vec3 lightness) {
    vec3 sector = 12.0 * fract(hue + vec3(0.0, 8.0, 4.0) / 12.0);
    vec3 amplitude = saturation * min(lightness, 1.0 - lightness);
    return lightness - amplitude * clamp(min(sector - 3.0, 9.0 - sector), -1.0, 1.0);
}

vec3 straight_from_premultiplied(vec4 color) {
    return color.rgb / max(color.a, 1e-6);
}
