// Converts an opaque 8-bit frame to NV12, as video encoders take it: BT.709, limited range, 4:2:0.
// The target has one row of luma for each row of the picture, and then half as many rows of interleaved Cb and Cr.
uniform sampler2D picture;
out vec4 result;

const vec3 LUMA = vec3(0.2126, 0.7152, 0.0722);

vec3 color_at(ivec2 pixel) {
    return texelFetch(picture, pixel, 0).rgb;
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

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    int chroma_row = texel.y - textureSize(picture, 0).y;
    float level;
    if (chroma_row < 0) {
        level = luma_level(texel);
    } else {
        vec2 pair = chroma_levels(ivec2(texel.x / 2, chroma_row) * 2);
        level = texel.x % 2 == 0 ? pair.x : pair.y;
    }
    result = vec4(round(level) / 255.0);
}
