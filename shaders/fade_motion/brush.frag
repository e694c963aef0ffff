// Blurs a mask with a Gaussian, and resamples it. Both textures are centred on the mark, and have an empty border.
uniform sampler2D source;
uniform vec2 target_texels;
uniform vec2 enlargement;    // the area that the target spans, relative to the source's
uniform vec2 along, across;  // the kernel's sigmas, in the source's coordinates
uniform vec2 fan;            // the change in `along` over the source's width and height
out vec4 result;

const int REACH = 3, ACROSS_REACH = IS_LINE ? 0 : REACH;
const float SIGMAS_PER_READ = 0.8;

void main() {
    vec2 middle = (gl_FragCoord.xy / target_texels - 0.5) * enlargement + 0.5;
    vec2 heading = along + fan * (middle - 0.5);
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int row = -ACROSS_REACH; row <= ACROSS_REACH; row++) {
        for (int column = -REACH; column <= REACH; column++) {
            vec2 offset = SIGMAS_PER_READ * vec2(column, row);
            float weight = exp(-0.5 * dot(offset, offset));
            sum += weight * textureLod(source, middle + offset.x * heading + offset.y * across, 0.0);
            total += weight;
        }
    }
    vec2 from_edge = min(gl_FragCoord.xy, target_texels - gl_FragCoord.xy);
    result = min(from_edge.x, from_edge.y) < 1.0 ? vec4(0.0) : sum / total;
}
