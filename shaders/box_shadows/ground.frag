// One colour, premultiplied.
uniform vec4 ground;
out vec4 result;

void main() {
    result = ground;
}
