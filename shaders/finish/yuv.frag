// Converts a finished frame to 4:2:0, as video encoders take it: BT.709, limited range.
// The target has one row of luma for each row of the picture, and then half as many rows of chroma. Without alpha, Cb and
// Cr are interleaved (NV12 or P010). With alpha, each has a plane of its own, and a plane of alpha follows (YUVA420P).
uniform sampler2D picture;
uniform sampler2D fills;  // with alpha: the colour of the fully transparent pixels in each block
out vec4 result;

const vec3 LUMA = vec3(0.2126, 0.7152, 0.0722);

vec3 color_at(ivec2 pixel) {
    vec4 color = texelFetch(picture, pixel, 0);
    return HAS_ALPHA && color.a == 0.0 ? texelFetch(fills, pixel / BLOCK, 0).rgb : color.rgb;
}

float luma_level(ivec2 pixel) {
    return 16.0 + 219.0 * dot(color_at(pixel), LUMA);
}

// Cb and Cr of the mean of 2 x 2 pixels. The sample lies at their centre, which is how export/video.py tags it.
vec2 chroma_levels(ivec2 corner) {
    vec3 top = color_at(corner) + color_at(corner + ivec2(1, 0));
    vec3 bottom = color_at(corner + ivec2(0, 1)) + color_at(corner + ivec2(1, 1));
    vec3 color = (top + bottom) / 4.0;
    return 128.0 + 112.0 * (color.br - dot(color, LUMA)) / (1.0 - LUMA.br);
}

// The chroma sample at this place, counting from the end of the luma.
float chroma_level(int index, ivec2 chroma_size) {
    int count = chroma_size.x * chroma_size.y;
    int position = HAS_ALPHA ? index % count : index / 2;
    bool is_blue = HAS_ALPHA ? index < count : index % 2 == 0;
    vec2 pair = chroma_levels(ivec2(position % chroma_size.x, position / chroma_size.x) * 2);
    return is_blue ? pair.x : pair.y;
}

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    ivec2 size = textureSize(picture, 0);
    int chroma_row = texel.y - size.y;
    int alpha_row = chroma_row - size.y / 2;
    float level;
    if (chroma_row < 0) level = luma_level(texel);
    else if (alpha_row < 0) level = chroma_level(chroma_row * size.x + texel.x, size / 2);
    else level = 255.0 * texelFetch(picture, ivec2(texel.x, alpha_row), 0).a;
    result = vec4(HAS_10_BITS ? round(4.0 * level) * 64.0 / 65535.0 : round(level) / 255.0);
}
