// Prepended to a shader. Replaces results that GLSL leaves undefined with huge values, so that they show in the picture.
#define CHECKED(T) \
    T absurd_below_zero(T x) { return 1e3 * (1.0 - step(0.0, x)); } \
    T checked_sqrt(T x) { return sqrt(abs(x)) + absurd_below_zero(x); } \
    T checked_pow(T x, T y) { return pow(abs(x), y) + absurd_below_zero(x); } \
    T checked_smoothstep(float low, float high, T x) { return smoothstep(low, high, x) + 1e3 * step(high, low); }
CHECKED(float)
CHECKED(vec2)
CHECKED(vec3)
CHECKED(vec4)
#define sqrt checked_sqrt
#define pow checked_pow
#define smoothstep checked_smoothstep
