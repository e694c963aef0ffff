// The helpers of twigl's geekest style, and the start of main(). The user's code is its body.
#define FC gl_FragCoord

const float PI = 3.141592653589793;
const float PI2 = 2.0 * PI;

vec3 hsv(float hue, float saturation, float value) {
    vec3 pure = clamp(abs(mod(6.0 * hue + vec3(0.0, 4.0, 2.0), 6.0) - 3.0) - 1.0, 0.0, 1.0);
    return value * mix(vec3(1.0), pure, saturation);
}

mat2 rotate2D(float angle) {
    return mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
}

// Rodrigues' formula.
mat3 rotate3D(float angle, vec3 axis) {
    vec3 unit = normalize(axis);
    mat3 crossing = mat3(0.0, unit.z, -unit.y, -unit.z, 0.0, unit.x, unit.y, -unit.x, 0.0);
    return mat3(cos(angle)) + sin(angle) * crossing + (1.0 - cos(angle)) * outerProduct(unit, unit);
}

// The usual sine hash, and a variant with smaller constants.
float fsnoise(vec2 place) {
    return fract(sin(dot(place, vec2(12.9898, 78.233))) * 43758.5453);
}

float fsnoiseDigits(vec2 place) {
    return fract(sin(dot(place, vec2(0.129898, 0.78233))) * 437.585453);
}

void main() {
