// Halves a texture. One bilinear read at the corner shared by four texels gives their mean.
uniform sampler2D source;
out vec4 result;

void main() {
    result = textureLod(source, 2.0 * gl_FragCoord.xy / vec2(textureSize(source, 0)), 0.0);
}
