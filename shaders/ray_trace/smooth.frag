// One step of an a-trous filter (Dammertz et al., 2010), guided by variance (Schied et al., 2017), within one frame.
// A neighbour counts if it shows the same object and differs by no more than noise explains. So the filter does less
// as samples grow, and nothing to a converged picture. Weights are mutual, so light is moved about rather than lost.
uniform sampler2D noisy;  // sums of radiance, and their variance
uniform sampler2D notes;  // xy: the sum of the marks of the objects seen
uniform ivec2 size;
uniform int step_pixels;
uniform float samples;
out vec4 result;

// Squared differences at which a neighbour stops counting: of colour in variances, and of marks.
const float COLOR_TOLERANCE = 64.0, MARK_TOLERANCE = 0.04;

vec4 own;
vec2 own_mark;
vec3 moved = vec3(0.0);
float kept = 1.0, variance = 0.0;

void take(int x, int y, float kernel) {
    ivec2 wanted = ivec2(gl_FragCoord.xy) + step_pixels * ivec2(x, y), place = clamp(wanted, ivec2(0), size - 1);
    vec4 other = texelFetch(noisy, place, 0);
    vec3 difference = other.rgb - own.rgb;
    vec2 marks_apart = (texelFetch(notes, place, 0).xy - own_mark) / samples;
    float unlike = dot(difference, difference) / (COLOR_TOLERANCE * (own.a + other.a) + 1e-20)
                 + dot(marks_apart, marks_apart) / MARK_TOLERANCE;
    float like = max(1.0 - unlike, 0.0), weight = place == wanted ? kernel * like * like : 0.0;
    moved += weight * difference;
    kept -= weight;
    variance += weight * weight * other.a;
}

void main() {
    own = texelFetch(noisy, ivec2(gl_FragCoord.xy), 0);
    own_mark = texelFetch(notes, ivec2(gl_FragCoord.xy), 0).xy;
    take(-1, -1, 0.0625); take(0, -1, 0.125); take(1, -1, 0.0625);
    take(-1, 0, 0.125); take(1, 0, 0.125);
    take(-1, 1, 0.0625); take(0, 1, 0.125); take(1, 1, 0.0625);
    result = vec4(own.rgb + moved, variance + kept * kept * own.a);
}
