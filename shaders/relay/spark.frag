// A round spark, which reaches 0 just inside the edge of its square.
flat in vec3 spark;
flat in vec4 color;
out vec4 result;

void main() {
    // Not interpolated between corners, which each tile would round in its own way.
    vec2 offset = (gl_FragCoord.xy - spark.xy) / spark.z;
    result = color * max(exp(-dot(offset, offset)) - 0.002, 0.0);
}
