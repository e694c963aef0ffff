// The most opaque pixel in each block of an 8-bit picture, as `fill_transparent_pixels` in export/video.py finds it.
uniform sampler2D picture;
out vec4 result;

void main() {
    ivec2 corner = ivec2(gl_FragCoord.xy) * BLOCK;
    ivec2 last = textureSize(picture, 0) - 1;
    uint greatest = 0u;  // alpha is the highest byte
    for (int i = 0; i < BLOCK * BLOCK; i++) {
        uvec4 levels = uvec4(round(255.0 * texelFetch(picture, min(corner + ivec2(i % BLOCK, i / BLOCK), last), 0)));
        greatest = max(greatest, levels.a << 24 | levels.b << 16 | levels.g << 8 | levels.r);
    }
    result = vec4(uvec4(greatest) >> uvec4(0, 8, 16, 24) & 255u) / 255.0;
}
