// One pass of an a-trous filter (Dammertz et al., 2010) that is guided by variance (Schied et al., 2017). It uses only
// the current frame. A neighbour contributes if it shows the same object and differs by no more than the noise explains,
// so the filter weakens as samples accumulate and leaves a converged picture unchanged. The weights are symmetric, so
// the total amount of light is preserved.
uniform sampler2D noisy;  // sums of radiance, and their variance
uniform sampler2D guides;  // xy: the sum of the tags of the objects that the samples hit
uniform ivec2 size;
uniform int step_pixels;
uniform float samples;
out vec4 result;

// A neighbour is ignored beyond these squared differences: of colour, in units of the variance, and of the object tags.
const float COLOR_TOLERANCE = 64.0, TAG_TOLERANCE = 0.04;

vec4 own;
vec2 own_tag;
vec3 correction = vec3(0.0);
float own_weight = 1.0, variance = 0.0;

void add_neighbour(int x, int y, float kernel) {
    ivec2 wanted = ivec2(gl_FragCoord.xy) + step_pixels * ivec2(x, y), position = clamp(wanted, ivec2(0), size - 1);
    vec4 other = texelFetch(noisy, position, 0);
    vec3 difference = other.rgb - own.rgb;
    vec2 tag_difference = (texelFetch(guides, position, 0).xy - own_tag) / samples;
    float dissimilarity = dot(difference, difference) / (COLOR_TOLERANCE * (own.a + other.a) + 1e-20)
                 + dot(tag_difference, tag_difference) / TAG_TOLERANCE;
    float similarity = max(1.0 - dissimilarity, 0.0), weight = position == wanted ? kernel * similarity * similarity : 0.0;
    correction += weight * difference;
    own_weight -= weight;
    variance += weight * weight * other.a;
}

void main() {
    own = texelFetch(noisy, ivec2(gl_FragCoord.xy), 0);
    own_tag = texelFetch(guides, ivec2(gl_FragCoord.xy), 0).xy;
    add_neighbour(-1, -1, 0.0625); add_neighbour(0, -1, 0.125); add_neighbour(1, -1, 0.0625);
    add_neighbour(-1, 0, 0.125); add_neighbour(1, 0, 0.125);
    add_neighbour(-1, 1, 0.0625); add_neighbour(0, 1, 0.125); add_neighbour(1, 1, 0.0625);
    result = vec4(own.rgb + correction, variance + own_weight * own_weight * own.a);
}
