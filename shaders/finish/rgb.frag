// Drops the alpha of an 8-bit frame. The target has one channel, and three texels for each pixel.
uniform sampler2D picture;
out vec4 result;

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    result = vec4(texelFetch(picture, ivec2(texel.x / 3, texel.y), 0)[texel.x % 3]);
}
