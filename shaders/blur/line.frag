// A Gaussian blur along one axis. Each bilinear read covers two texels, and its position between them sets their weights.
uniform sampler2D source;
uniform vec2 direction;  // one texel along the axis
uniform float sigma;  // in texels
out vec4 result;

float weight_at(float texels) {
    return exp(-0.5 * texels * texels / (sigma * sigma)) + 1e-12;
}

void main() {
    vec2 size = vec2(textureSize(source, 0));
    vec4 sum = textureLod(source, gl_FragCoord.xy / size, 0.0);
    float total = 1.0;
    for (int pair = 0; pair < PAIRS; pair++) {
        float near = float(2 * pair + 1);
        float weight = weight_at(near) + weight_at(near + 1.0);
        vec2 offset = direction * (near + weight_at(near + 1.0) / weight);
        sum += weight * textureLod(source, (gl_FragCoord.xy + offset) / size, 0.0);
        sum += weight * textureLod(source, (gl_FragCoord.xy - offset) / size, 0.0);
        total += 2.0 * weight;
    }
    result = sum / total;
}
