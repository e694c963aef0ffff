// The antialiased coverage of a stroke from stroke.glsl.
in vec4 stroke_color;
in vec4 stroke_shape;
out vec4 result;

void main() {
    vec2 from_spine = vec2(max(abs(stroke_shape.x) - stroke_shape.z, 0.0), stroke_shape.y);
    result = stroke_color * clamp(stroke_shape.w + 0.5 - length(from_spine), 0.0, 1.0);
}
