// A Gaussian blur along one axis. Each bilinear read covers two texels, and its position between them sets their weights.
uniform sampler2D source;
uniform vec2 direction;  // one texel along the axis
uniform float sigma;  // in texels
out vec4 result;

void main() {
    vec2 texel = 1.0 / vec2(textureSize(source, 0));
    vec2 centre = gl_FragCoord.xy * texel;
    vec4 sum = textureLod(source, centre, 0.0);
    // Each texel's weight is the previous one times `ratio`, which itself shrinks by a constant. So one `exp` is enough.
    float ratio = exp(-0.5 / (sigma * sigma));
    float shrink = ratio * ratio;
    float far = 1.0, total = 1.0;
    for (int pair = 0; pair < PAIRS; pair++) {
        float near = far * ratio;
        ratio *= shrink;
        far = near * ratio;
        vec2 offset = direction * texel * (float(2 * pair + 1) + ratio / (1.0 + ratio));
        ratio *= shrink;
        sum += (near + far) * (textureLod(source, centre + offset, 0.0) + textureLod(source, centre - offset, 0.0));
        total += 2.0 * (near + far);
    }
    result = sum * (1.0 / total);
}
