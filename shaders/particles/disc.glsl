// Computes how much of a pixel a disc covers, either sharp or blurred like a CSS box shadow. Lengths are in pixels.

// How far a blurred disc is visible beyond its radius. A CSS blur is two standard deviations, and this is three.
const float BLUR_EXTENT = 1.5;

float sharp_disc(vec2 from_centre, float radius) {
    return clamp(radius + 0.5 - length(from_centre), 0.0, 1.0);
}

// Approximates the blurred edge with the normal distribution function, evaluated at roughly the mean distance of a
// blurred point from the centre, sqrt(d^2 + sigma^2). The error is below 0.03 if the blur does not exceed the radius.
float soft_disc(vec2 from_centre, float radius, float sigma) {
    float inside = clamp((radius - sqrt(dot(from_centre, from_centre) + sigma * sigma)) / sigma, -6.0, 6.0);
    // E. Page's logistic fit of the normal distribution function.
    return 1.0 / (1.0 + exp(-inside * (1.5976 + 0.070566 * inside * inside)));
}
