// Fills with one premultiplied colour.
uniform vec4 ground;
out vec4 result;

void main() {
    result = ground;
}
