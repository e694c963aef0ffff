// One stamp of the trail: a Gaussian, averaged along a line segment.
in vec2 offset;
flat in float half_length;
flat in vec2 opacities;
out vec2 result;

// Half of 1 - erf(x), to within 0.0002.
vec2 tail(vec2 x) {
    x = clamp(x, -4.0, 4.0);
    return 1.0 / (1.0 + exp2(x * (3.255814 + 0.2966 * x * x)));
}

void main() {
    const float ROOT_PI = 1.7724539;
    vec2 ends = tail(offset.x + vec2(-half_length, half_length));
    result = opacities * exp(-offset.y * offset.y) * max(ends.x - ends.y, 0.0) * (0.5 * ROOT_PI / half_length);
}
