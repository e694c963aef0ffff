// A round spark, which reaches 0 at the edge of its square.
in vec2 offset;
flat in vec4 color;
out vec4 result;

void main() {
    result = color * max(exp(-dot(offset, offset)) - 0.002, 0.0);
}
