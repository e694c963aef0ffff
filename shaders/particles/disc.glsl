// How much of a pixel a disc covers, sharp or blurred as a CSS box shadow is. Lengths are pixels.

// A blur is two standard deviations, and nothing shows past three.
const float BLURS_SEEN = 1.5;

float sharp_disc(vec2 from_centre, float radius) {
    return clamp(radius + 0.5 - length(from_centre), 0.0, 1.0);
}

// The blurred edge is a normal distribution, met at about the mean distance of a blurred point, sqrt(d^2 + sigma^2).
// That is within 0.03 of the true integral while the blur is at most the radius.
float soft_disc(vec2 from_centre, float radius, float sigma) {
    float inside = clamp((radius - sqrt(dot(from_centre, from_centre) + sigma * sigma)) / sigma, -6.0, 6.0);
    // E. Page's logistic fit of the normal distribution function.
    return 1.0 / (1.0 + exp(-inside * (1.5976 + 0.070566 * inside * inside)));
}
