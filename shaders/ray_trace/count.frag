// Adds up the rays that were cast for one block of pixels, so that only a small texture has to be read back.
uniform sampler2D guides;
uniform ivec2 size, block;

out vec4 rays;

void main() {
    ivec2 first = ivec2(gl_FragCoord.xy) * block, end = min(first + block, size);
    rays = vec4(0.0);
    for (int y = first.y; y < end.y; y++) {
        for (int x = first.x; x < end.x; x++) {
            rays.r += texelFetch(guides, ivec2(x, y), 0).w;
        }
    }
}
