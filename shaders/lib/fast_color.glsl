// The sRGB transfer function of lib/color.glsl for values from 0 to 1, with polynomials in place of `pow`, which is slow
// on a software renderer. They are least-squares fits that are exact at 1, and within one 16-bit level elsewhere.
vec3 fast_linear_from_srgb(vec3 encoded) {
    vec3 base = (encoded + 0.055) * (1.0 / 1.055);
    vec3 t = sqrt(base) - 1.0;
    // base^0.4
    vec3 power = 1.0 + t * (0.7999000 + t * (-0.0825569 + t * (0.0106206 + t * (-0.0967872 + t * (-0.1262221 + t * -0.1042927)))));
    return mix(encoded * (1.0 / 12.92), base * base * power, greaterThan(encoded, vec3(0.04045)));
}

vec3 fast_srgb_from_linear(vec3 light) {
    vec3 t = sqrt(sqrt(light)) - 1.0;
    // light^(1 / 2.4)
    vec3 power = 1.0 + t * (1.6667538 + t * (0.5575957 + t * (-0.0461017 + t * (0.0736214 + t * (0.0748954 + t * 0.0598980)))));
    return mix(light * 12.92, 1.055 * power - 0.055, greaterThan(light, vec3(0.0031308)));
}
