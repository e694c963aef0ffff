// For each of BLOCKS by BLOCKS parts of the trail, writes its share of the trail's first moments in xy, and of its mean
// in z. Positions run from -1 to 1 over the frame. The values are multiplied by the number of blocks, for half floats.
uniform sampler2D trail;
out vec4 result;

void main() {
    ivec2 cells = textureSize(trail, 0), block = ivec2(gl_FragCoord.xy);
    ivec2 first = block * cells / BLOCKS, end = (block + 1) * cells / BLOCKS;
    vec2 cell_size = 1.0 / vec2(cells);
    vec3 sums = vec3(0.0);
    for (int row = first.y; row < end.y; row++) {
        for (int column = first.x; column < end.x; column++) {
            vec2 place = (2.0 * vec2(column, row) + 1.0) * cell_size - 1.0;
            sums += texelFetch(trail, ivec2(column, row), 0).r * vec3(place, 1.0);
        }
    }
    result = vec4(sums * float(BLOCKS * BLOCKS) * cell_size.x * cell_size.y, 0.0);
}
