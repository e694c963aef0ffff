// One step down a blur pyramid: applies the binomial weights 1 5 10 10 5 1 on each axis, as three filtered reads.
uniform sampler2D finer;
uniform vec2 target_size;
out vec4 result;

const float OFFSET = 5.0 / 6.0;  // in coarse texels
const vec3 WEIGHTS = vec3(6.0, 20.0, 6.0) / 32.0;

void main() {
    result = vec4(0.0);
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 3; x++) {
            vec2 texel = gl_FragCoord.xy + OFFSET * vec2(x - 1, y - 1);
            result += WEIGHTS[x] * WEIGHTS[y] * texture(finer, texel / target_size);
        }
    }
}
